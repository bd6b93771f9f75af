"""Cut a judged line into pieces: its lasting statements, and what they leave."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from language.judge.heads import SLIP, Standing
from language.judge.lines import Judged, Verdict, judge_lines
from language.judge.statements import Statement, statements
from language.labels import Act
from language.script import language_of
from language.terms import search_terms
from memories.readers.builtin.seams import at_seams

# A long turn offers many chances to be wrong, and gets no careful reading, so it needs more confidence than a remark.
# So do the character's lines.
SURE_IN_LONG_TURN = 0.75
SURE_OF_FACT = ((26, 44), (0.3, SURE_IN_LONG_TURN))
# English drops its "I" only in lines of up to this many tokens. In longer ones, a sentence without it is seldom a fact.
TERSE_TOKENS = 12
SURE_WITHOUT_I = 0.9
# A lasting statement that is a smaller part of its clause is only an aside in a happening.
FACT_SHARE = 0.45
# Grave news is kept even when it sounds like a joke.
TOO_GRAVE_TO_DROP = 4.5
# A longer sentence is cut between clauses.
SENTENCE_TOKENS = 56

HAPPENINGS = (Act.EVENT, Act.PLAN, Act.PROMISE)
EVENT_ACTS = (*HAPPENINGS, Act.STATE, Act.ADVICE, Act.WISH)
STATING = (Act.FACT, Act.FIX, SLIP)
NOT_MEANT = (Act.ASK, Act.JOKE, Act.WISH)

# A bare dislike is a mood. It becomes a fact with "always", or by coming back on other days.
_GRUMBLE = re.compile(r"(?:我?[好真很]?(?:讨厌|不喜欢)[^\W了]{1,5}|i (?:hate|don't like) \w+)\W*", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|we|our|us|been|name['’]?s)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    """A sentence, or a run of its clauses."""

    start: int
    end: int
    verdict: Verdict
    statement: Statement | None = None

    @property
    def act(self) -> Act:
        """What it is, if kept as an event."""
        if self.statement:
            return Act.EVENT
        if self.verdict.chance(*EVENT_ACTS) < 0.2:
            return self.verdict.likeliest(Act.EVENT, Act.STATE)
        return self.verdict.likeliest(*EVENT_ACTS)

    @cached_property
    def tells(self) -> float:
        sure = self.statement or self.verdict.deed or self.verdict.importance >= TOO_GRAVE_TO_DROP
        return 1.0 if sure else self.verdict.chance(*EVENT_ACTS, *STATING)


def stated_pieces(line: Judged, *, by_player: bool) -> list[Piece]:
    """Each lasting statement with the rest of its clause. Statements in one clause divide it."""
    found, remark = [], line.is_remark
    for statement in statements(line):
        around = line.whole if remark else line.verdict(statement.start, statement.end)
        confidence = statement.confidence * (1 - around.chance(*NOT_MEANT))
        if confidence >= max(_confidence_needed(line, statement), 0 if by_player else SURE_IN_LONG_TURN):
            found.append(replace(statement, confidence=confidence))
    spans = line.clauses if found else []
    found = at_seams(line.text, _distinct(found, spans), spans)
    pieces: list[Piece] = []
    for statement, following in zip(found, [*found[1:], None], strict=False):
        touched = [span for span in spans if span[0] < statement.end and span[1] > statement.start]
        if not touched or is_note(line.text, touched[0][0]):
            continue
        start, end = touched[0][0], touched[-1][1]
        if following and following.start < end:
            end = len(line.text[: following.start].rstrip())
        if pieces and pieces[-1].end > start:
            start = max(statement.start, pieces[-1].end)
        verdict = line.verdict(start, end)
        about = line.whole if remark else verdict
        aside = statement.end - statement.start < FACT_SHARE * (end - start) and about.chance(*HAPPENINGS) >= 0.5
        if start < end and (statement.standing is Standing.ENDED or not aside):
            pieces.append(Piece(start, end, verdict, statement))
    return pieces


def _confidence_needed(line: Judged, statement: Statement) -> float:
    value, length = statement.value, len(line.tokens.ids)
    if value.isascii() and (value.islower() or value == "I") and not search_terms(value):
        return 1.0
    if statement.standing is Standing.HOLDS and _GRUMBLE.fullmatch(line.text):
        return 1.0
    sentence = next((line.text[start:end] for start, end in line.sentences if end > statement.start), "")
    own = statement.standing is not Standing.OTHER
    if own and length > TERSE_TOKENS and language_of(sentence) == "en" and not _FIRST_PERSON.search(sentence):
        return SURE_WITHOUT_I
    return float(np.interp(length, *SURE_OF_FACT))


def _distinct(found: list[Statement], spans: list[tuple[int, int]]) -> list[Statement]:
    """Of the statements that one clause makes about one slot, only the surest."""
    surest: dict[object, Statement] = {}
    for statement in sorted(found, key=lambda statement: statement.confidence):
        clause = next((span for span in spans if span[1] > statement.value_span[0]), None)
        surest[clause, statement.slot, statement.standing is Standing.ENDED] = statement
    return sorted(surest.values(), key=lambda statement: statement.start)


def other_pieces(line: Judged, stated: list[Piece]) -> list[Piece]:
    """What the statements leave of each sentence."""
    pieces, leftovers = [], []
    for start, end in line.sentences:
        spans = line.clauses[bisect_left(line.clauses, (start,)) : bisect_left(line.clauses, (end,))]
        taken = [any(piece.start < last and piece.end > first for piece in stated) for first, last in spans]
        if not any(taken):
            pieces += [Piece(*span, line.verdict(*span)) for span in _trimmed(line, spans)]
            continue
        for is_taken, group in groupby(zip(spans, taken, strict=True), key=lambda pair: pair[1]):
            run = [span for span, _ in group]
            leftovers += [] if is_taken else [(run[0][0], run[-1][1])]
    # In place, these would take on the colour of the statement beside them.
    alone = judge_lines([line.text[start:end] for start, end in leftovers])
    # "You've got that wrong" only leads in to the statement.
    return pieces + [
        Piece(*span, judged.whole)
        for span, judged in zip(leftovers, alone, strict=True)
        if judged.whole.chance(Act.FIX, SLIP, Act.FORGET) < 0.5
    ]


def _trimmed(line: Judged, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A sentence without the filler or question at either end, cut up if it runs on."""
    for edge in (0, -1):
        while len(spans) > 1 and _is_filler(line, *spans[edge]):
            spans.pop(edge)
    runs = spans[:1]
    for start, end in spans[1:]:
        tokens = line.tokens.within(runs[-1][0], end)
        if tokens.stop - tokens.start <= SENTENCE_TOKENS:
            runs[-1] = (runs[-1][0], end)
        else:
            runs.append((start, end))
    return runs


def _is_filler(line: Judged, start: int, end: int) -> bool:
    verdict = line.verdict(start, end)
    return verdict.chance(Act.CHAT, Act.ASK) >= 0.85 and not verdict.deed


def is_note(text: str, start: int) -> bool:
    """Such as the caption of a picture: not the speaker's own words."""
    return text[start] in "[【"
