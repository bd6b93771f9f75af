"""Advice on a palace: what would make the character sound wrong, wake too often or give a secret away."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from django.db.models import TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.palace.index import Entry, PalaceIndex, palace_index
from characters.palace.triggers import TriggerTable, forms_of, is_common, listed_phrases, phrase_of
from characters.palace.wording import spoken
from characters.voice import is_first_person, is_question_and_answer
from language.clauses import sentences
from language.embedder import get_embedder
from language.terms import search_terms
from language.vectors import Vector

DUPLICATE_LIKENESS = 0.72
# An open text gives a secret away when its likeness and the share of the secret's terms that it repeats add up to this.
LEAK = 0.66
# So that one word in common is never the most of a very short secret.
FEWEST_TERMS = 4
# Likeness is worked out for this many entries at a time, to bound the memory that it takes.
BLOCK = 512


class Kind(TextChoices):
    LEAK = "leak", _("Secret given away")
    QUESTION = "question", _("Question and answer")
    SERVICE = "service", _("Customer-service tone")
    VOICE = "voice", _("Not in the first person")
    DUPLICATE = "duplicate", _("Near-duplicate")
    COMMON_TRIGGER = "common_trigger", _("Trigger too common")


@dataclass(frozen=True)
class Finding:
    kind: Kind
    entry: Entry
    advice: str
    # The other entry or sentence concerned.
    quote: str = ""


def lint_palace(character: Character) -> list[Finding]:
    """Every finding, the gravest kind first."""
    index = palace_index(character)
    findings = _lint_rows(character, index, list(range(len(index.entries))))
    return sorted(findings, key=lambda finding: Kind.values.index(finding.kind))


def lint_entry(character: Character, key: str) -> list[Finding]:
    """What is wrong with this entry, and the secrets that it gives away."""
    index = palace_index(character)
    rows = [row for row, entry in enumerate(index.entries) if entry.key == key]
    findings = _lint_rows(character, index, rows)
    for row in rows:
        if not index.entries[row].is_secret:
            findings += _secrets_told(index, row)
    return findings


def lint_persona(character: Character) -> list[Finding]:
    """The secrets that her description and other fields give away: those are in every prompt."""
    index = palace_index(character)
    return list(_leaks_in_persona(character, index, _secret_rows(index)))


def _lint_rows(character: Character, index: PalaceIndex, rows: list[int]) -> list[Finding]:
    findings = [finding for row in rows for finding in _lint_wording(index.entries[row])]
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for row, likeness in zip(block, index.vectors[block] @ index.vectors.T, strict=True):
            likeness[row] = 0
            # Over a whole palace, only the later of two near-duplicates is reported.
            findings += _twin(index, row, likeness if len(rows) == 1 else likeness[: row + 1])
            if index.is_secret[row]:
                findings += _leak_in_entries(index, row, likeness)
    return [*findings, *_leaks_in_persona(character, index, [row for row in rows if index.is_secret[row]])]


def _lint_wording(entry: Entry) -> Iterator[Finding]:
    if is_question_and_answer(entry.content):
        yield Finding(Kind.QUESTION, entry, gettext("She would recite this. Say what she knows and feels instead."))
    elif entry.needs_rewrite or not is_first_person(entry.content):
        yield Finding(Kind.VOICE, entry, gettext("Tell it as she would, with “I”."))
    if found := _service_phrases().find(phrase_of(entry.content)):
        phrase = listed_phrases("service_phrases")[next(iter(found.values()))[0]]
        yield Finding(Kind.SERVICE, entry, gettext("“%(words)s” sounds like a help desk.") % {"words": phrase})
    for trigger in dict.fromkeys(trigger for phrase, trigger in entry.phrases.items() if is_common(phrase)):
        advice = gettext("“%(words)s” is in so many lines that this entry will keep waking.") % {"words": trigger}
        yield Finding(Kind.COMMON_TRIGGER, entry, advice)


def _twin(index: PalaceIndex, row: int, likeness: Vector) -> Iterator[Finding]:
    if likeness.max() >= DUPLICATE_LIKENESS:
        twin = index.entries[likeness.argmax()]
        yield Finding(Kind.DUPLICATE, index.entries[row], gettext("Another entry says nearly the same:"), twin.content)


def _leak_in_entries(index: PalaceIndex, row: int, likeness: Vector) -> Iterator[Finding]:
    told = (likeness + _share_of_terms(index, row)) * ~index.is_secret
    if told.max() >= LEAK:
        advice = gettext("Any player can learn this from an open entry:")
        yield Finding(Kind.LEAK, index.entries[row], advice, index.entries[told.argmax()].content)


def _secrets_told(index: PalaceIndex, row: int) -> Iterator[Finding]:
    likeness = index.vectors @ index.vectors[row]
    nearest = sorted(_secret_rows(index), key=lambda secret: -likeness[secret])[:20]
    for secret in nearest:
        if likeness[secret] + _share_of_terms(index, secret)[row] >= LEAK:
            advice = gettext("This open entry tells a secret one:")
            yield Finding(Kind.LEAK, index.entries[row], advice, index.entries[secret].content)


def _leaks_in_persona(character: Character, index: PalaceIndex, secrets: list[int]) -> Iterator[Finding]:
    texts = [character.description, character.style, *character.goals, *character.concerns]
    told = [text[start:end] for text in (spoken(text, character) for text in texts) for start, end in sentences(text)]
    if not secrets or not told:
        return
    vectors = get_embedder().embed(told)
    places = defaultdict(list)
    for place, sentence in enumerate(told):
        for term in set(search_terms(sentence)):
            places[term].append(place)
    for row in secrets:
        strength = vectors @ index.vectors[row]
        terms = set(search_terms(index.entries[row].content))
        for term in terms & places.keys():
            strength[places[term]] += 1 / max(len(terms), FEWEST_TERMS)
        if strength.max() >= LEAK:
            advice = gettext("Her persona, which is in every prompt, tells this:")
            yield Finding(Kind.LEAK, index.entries[row], advice, told[strength.argmax()])


def _share_of_terms(index: PalaceIndex, secret: int) -> Vector:
    """How much of the secret's wording each entry repeats, the rarer terms counting for more."""
    shared = index.shared_terms(dict.fromkeys(search_terms(index.entries[secret].content), 1))
    return shared / max(shared[secret], FEWEST_TERMS)


def _secret_rows(index: PalaceIndex) -> list[int]:
    return np.flatnonzero(index.is_secret).tolist()


@cache
def _service_phrases() -> TriggerTable:
    return TriggerTable(forms_of(phrase) for phrase in listed_phrases("service_phrases"))
