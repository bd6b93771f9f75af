"""Turn examples into rows of tokens with their targets, varied afresh for each pass."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from language.clauses import clauses
from language.embedder import tuned
from language.judge import heads
from language.judge.heads import SLIP, Relation, Standing
from language.labels import Act, Slot
from language.script import language_of
from language.terms import search_terms
from training.examples import Examples, LineExample, Mark, Marked, PairExample, unmark
from training.reframe import Reframer

# Shares of the lines.
REFRAMED = 0.15
JOINED = 0.25
RUN_ON = 0.3
STRAY_CONTEXT = 0.12
RETYPED = 0.3
# Made-up pairs for each written one.
MADE_UP_PAIRS = 0.6
IGNORED = -100

# Joined to another line, these would change its meaning.
_SCOPED = (Act.JOKE, Act.FORGET, Act.FIX, SLIP)
# One of these says nothing of another with a different value.
_MANY = (Slot.ALLERGY, Slot.FEAR, Slot.DISLIKE, Slot.SKILL, Slot.CONDITION, Slot.POSSESSION, Slot.HABIT, Slot.PROJECT)
_ENDS = {Relation.REPLACES: True, Relation.SAME: False, Relation.BOTH: None}

tokenize = cache(tuned.tokenize)


@dataclass
class Row:
    ids: list[int]
    # For each token.
    standings: list[int]
    slots: list[int]
    values: list[int]
    # First token, last token plus one, and what that stretch is.
    stretches: list[tuple[int, int, LineExample]] = field(default_factory=list)
    relation: int = IGNORED

    @classmethod
    def blank(cls, ids: list[int]) -> "Row":
        return cls(ids, *([IGNORED] * len(ids) for _ in range(3)))  # type: ignore[arg-type]


class Rows:
    def __init__(self, examples: Examples, chance: random.Random) -> None:
        self.chance = chance
        self.lines, self.pairs = examples.lines, examples.pairs
        sides = [LineExample(pair.earlier, ends=False) for pair in self.pairs]
        sides += [LineExample(pair.later, ends=_ENDS[pair.relation], ended_slot=_ended_slot(pair)) for pair in self.pairs]
        self.reframer = Reframer(self.lines, chance)
        self.sides = list(dict.fromkeys(sides))
        self.spoken: dict[str, list[LineExample]] = defaultdict(list)
        self.stating: dict[tuple[str, Slot | None], list[Marked]] = defaultdict(list)
        for example in self.lines:
            language = language_of(example.line.text)
            self.spoken[language].append(example)
            if len(example.line.marks) == 1 and example.line.own and not example.before:
                self.stating[language, example.line.marks[0].slot].append(example.line)

    def one_pass(self) -> list[Row]:
        rows, waiting = [], defaultdict(list)
        lines = self.lines + [self.reframer.line() for _ in range(int(REFRAMED * len(self.lines)))]
        for example in self.chance.sample(lines, len(lines)):
            assert example.labels
            if example.before or example.labels.act in _SCOPED or self.chance.random() > JOINED:
                rows.append(self._line_row([example]))
                continue
            turn = waiting[language_of(example.line.text)]
            turn.append(example)
            if len(turn) >= self.chance.randint(2, 4):
                rows.append(self._line_row(turn))
                turn.clear()
        rows += [self._line_row([side]) for side in self.chance.sample(self.sides, len(self.sides) // 2)]
        made_up = [self._made_up(pair) for pair in self.pairs if self.chance.random() < MADE_UP_PAIRS]
        return rows + [self._pair_row(pair) for pair in [*map(self._revalued, self.pairs), *made_up]]

    def _line_row(self, turn: list[LineExample]) -> Row:
        """Lines joined into one turn teach the model to judge each sentence of a long turn by itself."""
        parts = [self._retyped(example.line) if len(turn) == 1 else _closed(example.line) for example in turn]
        gap = "" if language_of(parts[0].text) == "zh" else " "
        if len(turn) > 1 and self.chance.random() < RUN_ON:
            parts[0] = unmark(parts[0].source.rstrip("。.！!") + ("," if gap else "，"))
        line = unmark(gap.join(part.source for part in parts))
        tokens, before = tokenize(line.text), self._before(turn[0])
        short = len(tokens.ids) <= heads.SHORT_LINE_TOKENS
        context = tokenize(before.text).ids if before and short else []
        row = Row.blank(heads.line_row(tokens.ids, context))
        first = len(row.ids) - 1 - len(tokens.ids)
        _tag(row, line, first)
        if turn[0].ended_slot:
            row.slots[first:-1] = [heads.SLOTS.index(turn[0].ended_slot)] * len(tokens.ids)
        labels = turn[0].labels
        if context and before and labels and labels.act == SLIP and len(context) <= heads.CONTEXT_TOKENS:
            _tag_values(row, before, 1)
        start = 0
        for part, example in zip(parts, turn, strict=True):
            stretch = tokens.within(start, start + len(part.text))
            row.stretches.append((first + stretch.start, first + stretch.stop, example))
            start += len(part.text) + len(gap)
        return row

    def _before(self, example: LineExample) -> Marked | None:
        if example.labels and example.labels.act == SLIP:
            # A slip is first noticed without the line that it mends.
            return example.before if self.chance.random() < 0.6 else None
        if example.before or self.chance.random() > STRAY_CONTEXT:
            return example.before
        return unmark(self.chance.choice(self.spoken[language_of(example.line.text)]).line.text)

    def _retyped(self, line: Marked) -> Marked:
        """The same line from a tidier or a hastier typist."""
        if self.chance.random() > RETYPED:
            return line
        source, tidy = line.source, self.chance.random() < 0.5
        if language_of(line.text) == "zh":
            source = (
                re.sub(r"(?<=[^ -z]) +(?=[^ -Z])", "，", source) if tidy else source.replace("，", " ").rstrip("。")
            )
        elif tidy:
            source = re.sub(r"\bi(m|ve)?\b(?!:)", lambda found: f"I'{found[1]}" if found[1] else "I", source)
            source = re.sub(r"^(\[[a-z]+[-?]?:)?\{?[a-z]", lambda found: found[0][:-1] + found[0][-1].upper(), source)
        else:
            source = source.lower().replace("'", "").rstrip(".")
        return _closed(unmark(source)) if tidy else unmark(source)

    def _pair_row(self, pair: PairExample) -> Row:
        fact = pair.earlier.marks[0]
        news = next((mark for mark in pair.later.marks if mark.slot == fact.slot), None) or next(
            iter(pair.later.marks), None
        )
        if news and news.slot and self.chance.random() < 0.15:
            # The reader's own view of the later line is sometimes wrong.
            later = heads.pair_side(pair.later.text, self.chance.choice([None, None, fact.slot, news.slot]))
        else:
            later = heads.pair_side(
                pair.later.text, news and news.slot, ended=bool(news and news.standing is Standing.ENDED)
            )
        earlier = heads.pair_side(clause_of(pair.earlier, fact), fact.slot)
        row = Row.blank(heads.pair_row(tokenize(earlier).ids, tokenize(later).ids))
        row.relation = heads.RELATIONS.index(pair.relation)
        return row

    def _other_value(self, line: Marked) -> str:
        others = self.stating[language_of(line.text), line.marks[0].slot]
        return self.chance.choice(others or [line]).marks[0].value

    def _revalued(self, pair: PairExample) -> PairExample:
        """Where both lines name the value, another value does as well."""
        value = pair.earlier.marks[0].value
        if f"{{{value}}}" not in pair.later.source or self.chance.random() < 0.6:
            return pair
        other = self._other_value(pair.earlier)
        return PairExample(pair.relation, _swapped(pair.earlier, value, other), _swapped(pair.later, value, other))

    def _made_up(self, pair: PairExample) -> PairExample:
        """Most pairs that the reader meets have nothing to do with each other."""
        fact, language, roll = pair.earlier.marks[0], language_of(pair.earlier.text), self.chance.random()
        if roll < 0.06:
            return PairExample(Relation.SAME, pair.earlier, self._retyped(pair.earlier))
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
                later = self.chance.choice(self.spoken[language]).line
            clashes = fact.slot not in _MANY and any(mark.slot == fact.slot for mark in later.marks)
            named = set(search_terms(fact.value)) & set(search_terms(later.text))
            if language_of(later.text) == language and not clashes and not named:
                return PairExample(Relation.BOTH, pair.earlier, later)


def clause_of(line: Marked, mark: Mark) -> str:
    """The words that the reader would keep for this fact."""
    touched = [(start, end) for start, end in clauses(line.text) if start < mark.end and end > mark.start]
    return line.text[touched[0][0] : touched[-1][1]]


def _ended_slot(pair: PairExample) -> Slot | None:
    return pair.earlier.marks[0].slot if pair.relation is Relation.REPLACES and not pair.later.marks else None


def _swapped(line: Marked, value: str, other: str) -> Marked:
    return unmark(line.source.replace(f"{{{value}}}", f"{{{other}}}"))


def _closed(line: Marked) -> Marked:
    if not line.text[-1].isalnum():
        return line
    return unmark(line.source + ("。" if language_of(line.text) == "zh" else "."))


def _tag(row: Row, line: Marked, first: int) -> None:
    tokens = tokenize(line.text)
    row.standings[first : first + len(tokens.ids)] = [0] * len(tokens.ids)
    for mark in line.marks:
        for at in range(len(tokens.ids))[tokens.within(mark.start, mark.end)]:
            row.standings[first + at] = heads.STANDINGS.index(mark.standing)
            row.slots[first + at] = heads.SLOTS.index(mark.slot) if mark.slot else IGNORED
    if line.values:
        _tag_values(row, line, first)


def _tag_values(row: Row, line: Marked, first: int) -> None:
    tokens = tokenize(line.text)
    row.values[first : first + len(tokens.ids)] = [0] * len(tokens.ids)
    for span in line.values:
        for at in range(len(tokens.ids))[tokens.within(*span)]:
            row.values[first + at] = 1
