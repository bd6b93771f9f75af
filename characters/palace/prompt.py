"""The palace as prompt text."""

from weakref import WeakKeyDictionary

from characters.models import Character
from characters.palace.index import Entry, PalaceIndex, palace_index
from characters.palace.waking import Waking
from characters.palace.wording import WORDING, Wording, spoken

# One long lorebook entry must not crowd the player's memories out of a turn's prompt.
LONGEST_WOKEN = 1_500

_core_texts: WeakKeyDictionary[PalaceIndex, str] = WeakKeyDictionary()


def persona_text(character: Character) -> str:
    """Who she is, with the core entries that are no secret. It stays the same from turn to turn."""
    words = WORDING[character.language]
    lines = [words.identity.format(name=_quotable(spoken(character.name, character)))]
    for template, text in (
        (words.description, character.description),
        (words.style, character.style),
        (words.goals, words.comma.join(character.goals)),
        (words.concerns, words.comma.join(character.concerns)),
    ):
        if text:
            lines.append(template.format(_quotable(spoken(text, character))))
    index = palace_index(character)
    if index.open_core:
        lines += [words.core, _core_text(index, words)]
    return "\n".join(lines)


def _core_text(index: PalaceIndex, words: Wording) -> str:
    if index not in _core_texts:
        _core_texts[index] = "\n".join(_entry_line(entry, entry.content, words) for entry in index.open_core)
    return _core_texts[index]


def palace_lines(character: Character, waking: Waking) -> list[str]:
    """A heading, the cue to be evasive, then the entries, best first: the end may be trimmed."""
    words = WORDING[character.language]
    lines = [words.evade] if waking.withheld else []
    for woken in waking.entries:
        content = woken.entry.content
        lines.append(_entry_line(woken.entry, content[:LONGEST_WOKEN] + "…" * (len(content) > LONGEST_WOKEN), words))
    return [words.woken, *lines] if lines else []


def _entry_line(entry: Entry, content: str, words: Wording) -> str:
    notes = [
        words.weight.format(entry.weight),
        entry.emotion and words.emotion.format(entry.emotion),
        entry.manifestation and words.manner.format(entry.manifestation),
        words.confided if entry.is_secret else "",
    ]
    return words.entry.format(
        lead=words.knows if entry.needs_rewrite else "",
        content=_quotable(content),
        notes=_quotable(words.comma.join(filter(None, notes))),
    )


def _quotable(text: str) -> str:
    """The text with its own quotations intact, but unable to close the one that it is put in, or to open a tag."""
    text = text.replace("<", "‹").replace(">", "›")
    if "」" not in text and "「" not in text:
        return text
    depth, kept = 0, []
    for mark in text:
        if mark == "」" and not depth:
            continue
        depth += (mark == "「") - (mark == "」")
        kept.append(mark)
    return "".join(kept) + "」" * depth
