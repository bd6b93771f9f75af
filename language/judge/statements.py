"""The lasting statements in a judged line."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from language.judge import heads
from language.judge.heads import COLUMNS, Standing, sigmoid, softmax
from language.judge.lines import Judged
from language.labels import Slot
from language.vectors import Vector

# A token above this is looked at; the statement as a whole then gets its own confidence.
MARKED = 0.3
# How likely a token must be to count among the key words, and to start a second statement within one clause.
KEY = 0.5
SURELY_KEY = 0.8
_EDGES = " \t\n,.!?;:，。！？；：、"


@dataclass(frozen=True)
class Statement:
    start: int
    end: int
    standing: Standing
    slot: Slot | None
    value_span: tuple[int, int]
    value: str
    confidence: float


def statements(line: Judged) -> list[Statement]:
    """In order. None overlaps another."""
    if not line.tokens.ids:
        return []
    standings = softmax(line.outputs[:, COLUMNS["standing"]])
    marked = 1 - standings[:, 0]
    if marked.max() < MARKED:
        return []
    slots = softmax(line.outputs[:, COLUMNS["slot"]])
    valued = sigmoid(line.outputs[:, COLUMNS["value"].start])
    found = []
    for run in _runs(line, marked, valued, slots.argmax(axis=1)):
        # The key words say most about the statement, so their tokens count most.
        weights = valued[run] + 0.15
        weights /= weights.sum()
        standing = heads.STANDINGS[1 + int((weights @ standings[run, 1:]).argmax())]
        assert standing
        slot = None if standing is Standing.OTHER else heads.SLOTS[(weights @ slots[run]).argmax()]
        start, end = value_span(line, valued, run)
        if start < end:
            first, last = int(line.tokens.starts[run.start]), int(line.tokens.ends[run.stop - 1])
            confidence = float(weights @ marked[run])
            span = min(first, start), max(last, end)
            found.append(Statement(*span, standing, slot, (start, end), line.text[start:end], confidence))
    return reduce(_joined, found, list[Statement]())


def _joined(found: list[Statement], following: Statement) -> list[Statement]:
    """Two runs can end and start within one word, such as a long number. Apart, each would keep the other's words."""
    if not found or found[-1].end <= following.start:
        return [*found, following]
    *rest, last = found
    surer = max(last, following, key=lambda statement: statement.confidence)
    return [*rest, replace(surer, start=min(last.start, following.start), end=max(last.end, following.end))]


def value_span(line: Judged, valued: Vector, run: slice) -> tuple[int, int]:
    """The likeliest key words among these tokens, never part of a word."""
    first = last = run.start + int(valued[run].argmax())
    floor = min(KEY, valued[first] * 0.7)
    while first > run.start and valued[first - 1] >= floor:
        first -= 1
    while last + 1 < run.stop and valued[last + 1] >= floor:
        last += 1
    text, start, end = line.text, int(line.tokens.starts[first]), int(line.tokens.ends[last])
    while start < end and text[start] in _EDGES:
        start += 1
    while start < end and text[end - 1] in _EDGES:
        end -= 1
    while start < end and _splits_word(text, start):
        start -= 1
    while start < end and _splits_word(text, end):
        end += 1
    return _whole_chinese_word(text, start) if end - start == 1 and not text[start].isascii() else (start, end)


def _splits_word(text: str, at: int) -> bool:
    """In an alphabet."""
    around = text[max(at - 1, 0) : at + 1]
    return len(around) == 2 and around.isalnum() and max(around) < "\u0530"


def _whole_chinese_word(text: str, at: int) -> tuple[int, int]:
    """Rare words are split into characters, of which the model may pick only one: 园 of 园丁. In 怕黑, 黑 is right."""
    import rjieba

    word = next(iter(rjieba.cut(text[at : at + 4])))
    return at, at + (len(word) if len(word) == 2 and word[1] not in "的了过人" else 1)


def _runs(line: Judged, marked: Vector, valued: Vector, slots: np.ndarray) -> list[slice]:
    """Stretches of marked tokens, each with one set of key words."""
    clause_of = np.searchsorted([end for _, end in line.clauses], line.tokens.starts, "right")
    pieces: list[list[int]] = []
    for at in np.flatnonzero(marked >= MARKED).tolist():
        if pieces and at - pieces[-1][-1] <= 2 and clause_of[at] == clause_of[pieces[-1][-1]]:
            pieces[-1].append(at)
        else:
            pieces.append([at])
    runs: list[slice] = []
    for piece in pieces:
        for run in _by_value(slice(piece[0], piece[-1] + 1), marked, valued, slots):
            touches = runs and run.start - runs[-1].stop <= 1
            if touches and min(valued[run].max(), valued[runs[-1]].max()) < KEY:
                runs[-1] = slice(runs[-1].start, run.stop)
            else:
                runs.append(run)
    return runs


def _by_value(run: slice, marked: Vector, valued: Vector, slots: np.ndarray) -> Iterator[slice]:
    """One clause can fill two slots: "I'm a nurse and I live in Hull"."""
    keys = [at for at in range(run.start, run.stop) if min(valued[at], marked[at]) >= SURELY_KEY]
    start = run.start
    for left, right in pairwise(keys):
        if slots[left] != slots[right] and right - left > 2:
            cut = left + 1 + int(marked[left + 1 : right].argmin())
            yield slice(start, cut)
            start = cut
    yield slice(start, run.stop)
