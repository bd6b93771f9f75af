"""Taking a retold sentence apart, to compare it with others and to build on it."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from language.dates import Anchor, Viewpoint, find_mentions
from language.labels import Deed, Slot
from language.retell import player_name
from language.script import HAN
from language.terms import is_negated, search_terms
from language.words import aligned, any_of
from memories.models import Bond
from memories.summaries.lexicon import Lexicon, lexicon

_UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:'[a-z]+)?")
_CLAUSE = re.compile(r"[^,，;；:：]+")
_YEAR = re.compile(r"\d{4}")
# "Rainy" is about rain, and "foggy" about fog.
_ADJECTIVE_END = re.compile(r"([a-z])\1?[iy]?$")
_EDGES = " ,，.。!！;；"
# Dates in a telling name their year, so any day serves to read them from.
_ANY_DAY = Viewpoint(date(2000, 1, 1))
_TASTE_WORDS = ("likes", "dislikes", "pleased", "annoyed")


@dataclass(frozen=True)
class Names:
    player: str
    character: str
    language: str

    @classmethod
    def of(cls, bond: Bond, language: str) -> "Names":
        return cls(player_name(bond.player.name, language), bond.character.name, language)

    @cached_property
    def as_subject(self) -> re.Pattern[str]:
        """What was told before the game named the player calls them "the player"."""
        return re.compile(any_of(self._of_player) + r"(?![a-z'的])")

    @cached_property
    def anywhere(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![a-z]){any_of({*self._of_player, aligned(self.character)})}(?:'s)?(?![a-z])")

    @property
    def _of_player(self) -> set[str]:
        return {aligned(self.player), player_name("", self.language)}


class Telling:
    def __init__(self, text: str, names: Names) -> None:
        self.names = names
        self.words: Lexicon = lexicon(names.language)
        # Without its dates and its full stop.
        self.bare = _undated(text, self.words).strip(_EDGES)
        self.is_dated = self.bare != text.strip(_EDGES)
        self._plain = aligned(self.bare)

    def has(self, *lists: str) -> bool:
        return self.words.finder(*lists).search(self._plain) is not None

    @cached_property
    def clause(self) -> str | None:
        """What the player did, if the sentence is of that form."""
        found = self.names.as_subject.match(self._plain)
        rest = self.words.patterns["repetition"].sub("", self.bare[found.end() :]).strip() if found else ""
        # With an "and" that is not a known kind of company, there is no telling where the verb is.
        return None if rest.startswith("and ") and not self.words.patterns["company"].match(rest) else rest or None

    @property
    def has_company(self) -> bool:
        return self.words.patterns["company"].match(self.clause or "") is not None

    @cached_property
    def key(self) -> tuple[str, ...]:
        """Equal only for the same thing. It keeps the order and the small words, which tell who did what to whom."""
        return tuple(_UNIT.findall(self._without("fillers", "reporting")))

    @cached_property
    def negated(self) -> bool:
        return is_negated(self.words.finder("dislikes").sub(" ", self._plain)) or self.has("undoing")

    @cached_property
    def taste(self) -> Slot | None:
        """The liking or loathing that the words themselves show."""
        if self.negated:
            return None
        if self.has("dislikes", "annoyed"):
            return Slot.DISLIKE
        return Slot.LIKE if self.has("likes", "pleased") else None

    @property
    def favour(self) -> Deed | None:
        """Help or a gift that the words themselves show."""
        return next((deed for deed in (Deed.GIFT, Deed.HELP) if self.has_form(deed)), None)

    def has_form(self, pattern: str) -> bool:
        """Of something done to the character."""
        marked = aligned(self.clause or "").replace(aligned(self.names.character), "@")
        return self.words.patterns[pattern].search(marked) is not None and not self.negated

    @cached_property
    def subject(self) -> frozenset[str]:
        """What it is about: English stems and Chinese characters, less names, moods and empty words."""
        return frozenset(unit for unit, _ in self._subject_units)

    @cached_property
    def _subject_units(self) -> list[tuple[str, re.Match[str]]]:
        text = self._without("fillers", "light", "promising", *_TASTE_WORDS)
        text = self.names.anywhere.sub(_blank, text)
        particles = self.words.finder("particles")
        return [
            (_ADJECTIVE_END.sub(r"\1", term), found)
            for found in _UNIT.finditer(text)
            for term in ([found[0]] if particles.fullmatch(found[0]) else search_terms(found[0]))
        ]

    @cached_property
    def topic(self) -> tuple[str, frozenset[str]]:
        """The words and the subject of the first clause that has a subject."""
        for clause in _CLAUSE.finditer(self._plain):
            if units := [pair for pair in self._subject_units if clause.start() <= pair[1].start() < clause.end()]:
                return self.bare[units[0][1].start() : units[-1][1].end()], frozenset(unit for unit, _ in units)
        return "", frozenset()

    def _without(self, *lists: str) -> str:
        return self.words.finder(*lists).sub(_blank, self._plain)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _undated(text: str, words: Lexicon) -> str:
    mentions = find_mentions(text, _ANY_DAY) if _YEAR.search(text) else []
    for mention in reversed(mentions):
        marked = f"{text[: mention.start]}@{text[mention.end :]}"
        found = [
            found for found in words.patterns["date"].finditer(marked) if found.start() <= mention.start < found.end()
        ]
        if found and mention.stretch.anchor is Anchor.ABSOLUTE:
            text = marked[: found[0].start()] + marked[found[0].end() :]
    return text
