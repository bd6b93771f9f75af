"""Turn examples into rows of tokens with their targets, varied afresh for each pass."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from language.judge import heads
from language.judge import tokens as judges_tokens
from language.judge.heads import SLIP, Relation
from language.judge.pairs import Side
from language.labels import Act, Slot
from language.script import language_of
from training.examples import Examples, LineExample, Marked, PairExample, unmark
from training.pairs import Pairs
from training.reframe import Reframer, addressed

# Shares of the lines.
REFRAMED = 0.15
CHATTY_TURNS = 0.025
JOINED, SELDOM_JOINED = 0.2, 0.05
ADDRESSED = 0.07
ADDRESSED_IDLE = 0.35
RUN_ON = 0.3
STRAY_CONTEXT = 0.12
RETYPED = 0.3
LED_IN = 0.06
IGNORED = -100

# Joined to another line, these would change its meaning.
_SCOPED = (Act.JOKE, Act.FORGET, Act.FIX, SLIP)
# These change nothing.
_LEAD_INS = {
    "zh": ("ok，", "OK ", "嗯，", "好，", "哦对了，", "那个 ", "话说，", "🙂 ", "🙂🙂 ", "😊", "emmm ", "对了 "),
    "en": ("ok, ", "ok so ", "btw ", "oh, ", "um ", "anyway, ", "🙂 ", "🙂🙂 ", "hey ", "well, ", "also "),
}
_ENDS = {Relation.REPLACES: True, Relation.SAME: False, Relation.BOTH: None}

tokenize = cache(judges_tokens.tokenize)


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
    def __init__(self, examples: Examples, chance: random.Random, *, long_turns: bool) -> None:
        self.chance = chance
        self.joined, self.chatty_turns = (JOINED, CHATTY_TURNS) if long_turns else (SELDOM_JOINED, 0)
        self.lines, self.pairs = examples.lines, Pairs(examples, chance)
        sides = [LineExample(pair.earlier, ends=False) for pair in examples.pairs]
        sides += [
            LineExample(pair.later, ends=_ENDS[pair.relation], ended_slot=_ended_slot(pair)) for pair in examples.pairs
        ]
        self.chatty = [example for example in self.lines if _is_chatty(example)]
        self.reframer = Reframer(self.lines, chance)
        self.sides = list(dict.fromkeys(sides))
        self.spoken: dict[str, list[LineExample]] = defaultdict(list)
        for example in self.lines:
            self.spoken[language_of(example.line.text)].append(example)

    def one_pass(self) -> list[Row]:
        rows, waiting = [], defaultdict(list)
        lines = self.lines + [self.reframer.line() for _ in range(int(REFRAMED * len(self.lines)))]
        for example in self.chance.sample(lines, len(lines)):
            assert example.labels
            if example.before or example.labels.act in _SCOPED or self.chance.random() > self.joined:
                rows.append(self._line_row([example]))
                continue
            turn = waiting[language_of(example.line.text)]
            turn.append(example)
            if len(turn) >= self.chance.randint(2, 4):
                rows.append(self._line_row(turn))
                turn.clear()
        rows += [self._line_row(self._chatty_turn()) for _ in range(int(self.chatty_turns * len(self.lines)))]
        rows += [self._line_row([side]) for side in self.chance.sample(self.sides, len(self.sides) // 2)]
        return rows + [_pair_row(*pair) for pair in self.pairs.one_pass()]

    def _chatty_turn(self) -> list[LineExample]:
        """Friends who write in full sentences put a reaction, some news, a thought and a question in one turn."""
        return self.chance.sample(self.chatty, self.chance.randint(2, 4))

    def _line_row(self, turn: list[LineExample]) -> Row:
        """Lines joined into one turn teach the model to judge each sentence of a long turn by itself."""
        parts = [self._addressed(example) for example in turn]
        parts = [self._retyped(parts[0])] if len(turn) == 1 else list(map(_closed, parts))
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

    def _addressed(self, example: LineExample) -> Marked:
        if self.chance.random() < LED_IN:
            return unmark(self.chance.choice(_LEAD_INS[language_of(example.line.text)]) + example.line.source)
        idle = example.labels and example.labels.act == Act.CHAT and not example.before
        share = ADDRESSED_IDLE if idle else ADDRESSED
        return addressed(example.line, self.chance) if self.chance.random() < share else example.line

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


def _pair_row(relation: Relation, fact: Side, later: Side) -> Row:
    row = Row.blank(heads.pair_row(fact.ids, later.ids))
    row.relation = heads.RELATIONS.index(relation)
    return row


def _is_chatty(example: LineExample) -> bool:
    text, labels = example.line.text, example.labels
    plain = labels and not labels.deed and labels.act not in _SCOPED and labels.importance <= 4 and not example.before
    return bool(plain and text.isascii() and text[0].isupper() and text[-1] in ".!?")


def _ended_slot(pair: PairExample) -> Slot | None:
    return pair.earlier.marks[0].slot if pair.relation is Relation.REPLACES and not pair.later.marks else None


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
