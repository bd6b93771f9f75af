"""What the tuned encoders are fed and what their outputs mean. Training and judging share it."""

from enum import StrEnum, auto
from itertools import accumulate

import numpy as np

from language.judge.tokens import CLOSE, OPEN
from language.labels import Act, Deed, Feeling, Slot, Topic
from language.vectors import Vectors

# The end of the line before is read too, when the line is short enough to lean on it.
CONTEXT_TOKENS = 24
SHORT_LINE_TOKENS = 28
# Longer text is read in pieces, as it was in training.
WINDOW_TOKENS = 96
PAIR_SIDE_TOKENS = 48


class Standing(StrEnum):
    """Of a lasting statement."""

    HOLDS = auto()
    ENDED = auto()
    UNSURE = auto()
    # It is about somebody other than the speaker.
    OTHER = auto()


class Relation(StrEnum):
    """What a later line does to a fact."""

    BOTH = auto()
    SAME = auto()
    REPLACES = auto()


# One class more than the acts: the speaker mends their own slip of the tongue.
SLIP = "slip"
ACTS = (*Act, SLIP)
DEEDS = (None, *Deed)
FEELINGS = (None, *Feeling)
TOPICS = tuple(Topic)
STANDINGS = (None, *Standing)
SLOTS = tuple(Slot)
RELATIONS = tuple(Relation)


def columns_of(**widths: int) -> dict[str, slice]:
    ends = accumulate(widths.values())
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}


COLUMNS = columns_of(
    # Of a stretch of text: its tokens' outputs, averaged by their focus.
    focus=1,
    act=len(ACTS),
    importance=11,
    deed=len(DEEDS),
    feeling=len(FEELINGS),
    topic=len(TOPICS),
    ends=1,
    # Of each token.
    standing=len(STANDINGS),
    slot=len(SLOTS),
    value=1,
    # Of a pair: the mean of its tokens' outputs.
    relation=len(RELATIONS),
)
WIDTH = COLUMNS["relation"].stop
# The small network for lines has the same first columns, and makes no use of the focus.
NETWORK_WIDTH = COLUMNS["feeling"].stop


def line_row(line: list[int], before: list[int]) -> list[int]:
    """The line's own tokens are always the last but one."""
    context = [*before[-CONTEXT_TOKENS:], CLOSE] if before else []
    return [OPEN, *context, *line, CLOSE]


def pair_row(earlier: list[int], later: list[int]) -> list[int]:
    return [OPEN, *earlier[:PAIR_SIDE_TOKENS], CLOSE, CLOSE, *later[:PAIR_SIDE_TOKENS], CLOSE]


def softmax(logits: Vectors) -> Vectors:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def sigmoid(logits: Vectors) -> Vectors:
    return (1 + np.tanh(logits / 2)) / 2
