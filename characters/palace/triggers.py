"""Literal triggers: anywhere inside a Chinese sentence, and as whole words in English."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from importlib.resources import files

from language.script import HAN, folded

# Scripts written without spaces match by the character: Chinese, kana, Thai.
_UNSPACED = f"{HAN}\u3040-\u30ff\u0e00-\u0e7f"
_UNIT = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+|[^\w\s\-\ufe0f]")

Phrase = tuple[str, ...]


def phrase_of(text: str) -> Phrase:
    """Words, Chinese characters and marks, in one spelling. Spaces and hyphens only separate."""
    return tuple(_UNIT.findall(folded(text)))


def forms_of(trigger: str) -> list[Phrase]:
    """The trigger as written and, if it ends in an English word, its plural."""
    phrase = phrase_of(trigger)
    if not phrase:
        return []
    *start, last = phrase
    # Two letters are too few: "hi" is not in "his", nor "a" in "as".
    if len(last) < 3 or not (last.isascii() and last.isalpha()):
        return [phrase]
    return [phrase, *((*start, plural) for plural in _plurals(last))]


def _plurals(word: str) -> list[str]:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return [word + "es"]
    if re.search("[^aeiou]y$", word):
        return [word[:-1] + "ies"]
    if re.search("(?:lf|af|ife)$", word):
        return [word[: word.rindex("f")] + "ves"]
    return [word + "s", word + "es"] if word.endswith("o") else [word + "s"]


@cache
def listed_phrases(name: str) -> list[str]:
    return [phrase.strip() for phrase in files("characters").joinpath(f"data/{name}.txt").read_text("utf-8").split(",")]


def is_common(phrase: Phrase) -> bool:
    """It is in so many lines that it says nothing of their subject."""
    return phrase in _common_phrases()


@cache
def _common_phrases() -> frozenset[Phrase]:
    return frozenset(map(phrase_of, listed_phrases("common_triggers")))


class TriggerTable:
    """Finds triggers in a line, at a cost that does not depend on how many there are."""

    def __init__(self, phrases_by_row: Iterable[Iterable[Phrase]]) -> None:
        # Arrays, which numpy reads without a copy: thousands of entries may share a trigger.
        self._rows: dict[Phrase, array] = defaultdict(partial(array, "q"))
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for row, phrases in enumerate(phrases_by_row):
            for phrase in phrases:
                self._rows[phrase].append(row)
                self._lengths[phrase[0]].add(len(phrase))

    def find(self, line: Phrase) -> dict[Phrase, array]:
        """Each trigger in the line, with the rows that have it."""
        candidates = (
            line[start : start + length] for start, unit in enumerate(line) for length in self._lengths.get(unit, ())
        )
        return {phrase: self._rows[phrase] for phrase in candidates if phrase in self._rows}
