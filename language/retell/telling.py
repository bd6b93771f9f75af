"""The stages of retelling, in order."""

import re
from dataclasses import dataclass, replace
from datetime import date

from language.labels import Act, Deed, Slot
from language.retell import chinese, english
from language.retell.chinese.script import Script
from language.retell.names import people_in, place_in
from language.retell.parts import DATE, LISTENER, QUOTE, RESERVED, SPEAKER, Piece, Shelf, Voice
from language.retell.tidy import pieces_of, shelve_quotations
from language.retell.timing import Timing
from language.script import HAN, language_of
from language.words import EN, VOCABULARIES

# In characters. Readers pass a sentence at most, so this only bounds the work.
LONGEST_TEXT = 800

_RULES = {"en": english, "zh": chinese}
_PLAYER = {language: vocabulary.table("frames")["player"] for language, vocabulary in VOCABULARIES.items()}
_PERSONAL = re.compile(
    r"[我你妳您咱俺]|\b(?:i|im|ive|me|my|myself|we|our|you|your|youre|yours|yourself)\b", re.IGNORECASE
)
_ENGLISH_GRAMMAR = re.compile(rf"\b(?:i|im|my|you|the|{EN.pattern('auxiliaries')})\b", re.IGNORECASE)
_HAN = re.compile(f"[{HAN}]")


@dataclass(frozen=True)
class Retold:
    text: str
    # None for a plan with no date.
    occurred_on: date | None
    day: int | None
    place: str = ""
    people: tuple[str, ...] = ()
    used_question: bool = False


def player_name(name: str, language: str) -> str:
    return name or _PLAYER.get(language, _PLAYER["en"])


def retell(
    text: str,
    *,
    speaker: str,
    listener: str,
    said_on: date,
    day: int | None,
    act: Act,
    deed: Deed | None = None,
    slot: Slot | None = None,
    question: str = "",
    narrated: bool = False,
) -> Retold:
    """`question` is what the listener had just said. When `narrated`, "you" is the speaker and the wording stays."""
    text, question = (RESERVED.sub("", words) for words in (text[:LONGEST_TEXT], question[-LONGEST_TEXT // 4 :]))
    language = _language(text, question)
    rules, voice, shelf = _RULES[language], Voice(act, deed, slot), Shelf()
    script = Script.of(text + question if language == "zh" else "")
    timing = Timing(said_on, voice, language)

    def prepared(words: str) -> str:
        return rules.prepare(shelve_quotations(script.simplify(words), shelf), shelf)

    said = prepared(text)
    pieces = [Piece(" ".join(said.split()).rstrip(".。"))] if narrated else pieces_of(said, script.simplify(listener))
    heard = pieces_of(prepared(question), speaker) if question and not narrated else []
    asked = [piece for piece in heard if _asks(piece)]
    completed = rules.complete(said, pieces, asked[-1], voice) if asked else None
    pieces = completed or pieces or [Piece(shelf.put(f"“{text.strip()[:20]}”", QUOTE))]
    pinned = [replace(piece, text=timing.pin(piece.text, lambda words: shelf.put(words, DATE))) for piece in pieces]
    pieces = [piece for piece in pinned if piece.text] or pieces
    told = rules.third_person(pieces[0].text if narrated else rules.state(pieces, voice), voice, narrated=narrated)
    told = script.restore(shelf.restore(told, DATE + QUOTE))
    occurred_on = timing.occurred_on()
    return Retold(
        _with_names(told, speaker, listener, language),
        occurred_on,
        _game_day(day, said_on, occurred_on),
        place_in(text),
        tuple(person for person in people_in(text) if person not in (speaker, listener)),
        used_question=bool(completed),
    )


def pin_dates(text: str, *, said_on: date, act: Act, slot: Slot | None = None) -> str:
    """A sentence that is already in the third person, with its dates made absolute."""
    language, shelf = _language(text, ""), Shelf()
    script = Script.of(text if language == "zh" else "")
    words = shelve_quotations(script.simplify(RESERVED.sub("", text)), shelf)
    pinned = script.restore(shelf.restore(Timing(said_on, Voice(act, slot=slot), language).pin(words), QUOTE))
    return pinned if pinned[:1] == text[:1] else pinned[:1].upper() + pinned[1:]


def is_third_person(text: str) -> bool:
    shelf = Shelf()
    return not _PERSONAL.search(_RULES[_language(text, "")].prepare(shelve_quotations(text, shelf), shelf))


def _language(text: str, question: str) -> str:
    """That of the grammar, not of the names: "my name is 白露" is English. A bare "34" follows its question."""
    if _HAN.search(text):
        is_english = _ENGLISH_GRAMMAR.search(text) and not re.search("[我你的了是在]", text)
        return "en" if is_english else "zh"
    return "en" if _ENGLISH_GRAMMAR.search(text) else language_of(question)


def _asks(piece: Piece) -> bool:
    """Chat often leaves off the question mark."""
    unmarked = re.search(
        r"[吗呢啥谁哪几]|什么|多[大少久]|(\w)[不没]\1|^(?i:what|where|who|when|how|do you|are you)\b", piece.text
    )
    return not piece.action and (piece.asks or bool(unmarked))


def _with_names(text: str, speaker: str, listener: str, language: str) -> str:
    for token, name in ((SPEAKER, speaker), (LISTENER, listener)):
        if name in _PLAYER.values():
            text = text.replace(token, _PLAYER[language])
        elif name[-1:].isascii():  # "Momo41岁" would read as a user name
            text = re.sub(f"{token}(?=[0-9])", f"{token} ", text)
    text = text[:1].upper() + text[1:] if language == "en" else text
    return text.translate({ord(SPEAKER): speaker, ord(LISTENER): listener})


def _game_day(day: int | None, said_on: date, occurred_on: date | None) -> int | None:
    """What happened before the game began has no day."""
    if day is None or occurred_on is None:
        return day
    moved = day + (occurred_on - said_on).days
    return moved if moved >= min(day, 0) else None
