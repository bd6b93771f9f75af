"""Pairs of a fact and a later line as the reader meets them, varied afresh for each pass."""

import random
from collections import defaultdict

from language.clauses import clauses
from language.judge.heads import Relation, Standing
from language.judge.pairs import Side
from language.labels import Slot
from language.script import language_of
from language.terms import search_terms
from training.examples import Examples, Marked, PairExample, unmark

# Made-up pairs for each written one.
MADE_UP = 0.35
REVALUED = 0.4
# The reader's own view of the later line is sometimes wrong.
MISREAD = 0.15

# One of these says nothing of another with a different value.
_MANY = (Slot.ALLERGY, Slot.FEAR, Slot.DISLIKE, Slot.SKILL, Slot.CONDITION, Slot.POSSESSION, Slot.HABIT, Slot.PROJECT)


class Pairs:
    def __init__(self, examples: Examples, chance: random.Random) -> None:
        self.pairs, self.chance = examples.pairs, chance
        self.lines = [example.line for example in examples.lines]
        self.stating: dict[tuple[str, Slot | None], list[Marked]] = defaultdict(list)
        for example in examples.lines:
            if len(example.line.marks) == 1 and example.line.own and not example.before:
                self.stating[language_of(example.line.text), example.line.marks[0].slot].append(example.line)

    def one_pass(self) -> list[tuple[Relation, Side, Side]]:
        made_up = [self._made_up(pair) for pair in self.pairs if self.chance.random() < MADE_UP]
        pairs = [*map(self._revalued, self.pairs), *made_up]
        return [(pair.relation, fact_side(pair.earlier), self._later_side(pair)) for pair in pairs]

    def _later_side(self, pair: PairExample) -> Side:
        slot, marks = pair.earlier.marks[0].slot, pair.later.marks
        news = next((mark for mark in marks if mark.slot == slot), marks[0] if marks else None)
        if not news or not news.slot:
            return Side(pair.later.text)
        if self.chance.random() < MISREAD:
            misread = self.chance.choice([None, None, slot, news.slot])
            return Side(pair.later.text, misread, news.value if misread else "")
        return Side(pair.later.text, news.slot, news.value, ended=news.standing is Standing.ENDED)

    def _other_value(self, line: Marked) -> str:
        others = self.stating[language_of(line.text), line.marks[0].slot]
        return self.chance.choice(others or [line]).marks[0].value

    def _revalued(self, pair: PairExample) -> PairExample:
        """Where both lines name the value, another value does as well."""
        value = pair.earlier.marks[0].value
        if f"{{{value}}}" not in pair.later.source or self.chance.random() > REVALUED:
            return pair
        other = self._other_value(pair.earlier)
        return PairExample(pair.relation, _swapped(pair.earlier, value, other), _swapped(pair.later, value, other))

    def _made_up(self, pair: PairExample) -> PairExample:
        """Most pairs that the reader meets have nothing to do with each other."""
        fact, language, roll = pair.earlier.marks[0], language_of(pair.earlier.text), self.chance.random()
        if roll < 0.06:
            return PairExample(Relation.SAME, pair.earlier, pair.earlier)
        if fact.slot in (*_MANY, Slot.LIKE, Slot.PET) and f"{{{fact.value}}}" in pair.later.source:
            other = self._other_value(pair.earlier)
            if not set(search_terms(other)) & set(search_terms(pair.later.text)):
                return PairExample(Relation.BOTH, _swapped(pair.earlier, fact.value, other), pair.later)
        while True:
            if roll < 0.5:
                later = self.chance.choice(self.pairs).later
            elif roll < 0.7 and fact.slot in _MANY and self.chance.random() < 0.9:
                later = self.chance.choice(self.stating[language, fact.slot])
            else:
                later = self.chance.choice(self.lines)
            clashes = fact.slot not in _MANY and any(mark.slot == fact.slot for mark in later.marks)
            named = set(search_terms(fact.value)) & set(search_terms(later.text))
            if language_of(later.text) == language and not clashes and not named:
                return PairExample(Relation.BOTH, pair.earlier, later)


def fact_side(line: Marked) -> Side:
    """The line's first fact, in the words that the reader would keep for it."""
    mark = line.marks[0]
    touched = [(start, end) for start, end in clauses(line.text) if start < mark.end and end > mark.start]
    return Side(line.text[touched[0][0] : touched[-1][1]], mark.slot, mark.value)


def _swapped(line: Marked, value: str, other: str) -> Marked:
    return unmark(line.source.replace(f"{{{value}}}", f"{{{other}}}"))
