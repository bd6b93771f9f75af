"""Lines laid out in a row with gaps between conversations, so that a line's neighbours are a plain shift away."""

import numpy as np

from memories.recall.arrays import Rows

# As far as any signal looks.
GAP = 3
# News tends to come in the first few lines of a conversation.
OPENING_LINES = 3
# A line's window takes in the lines this far back (or, if negative, ahead).
WINDOW = (1, 2, -1)
# BM25's two constants.
SATURATION, LENGTH_SHARE = 1.2, 0.5


class Layout:
    def __init__(self, lines: np.ndarray, line_of: Rows) -> None:
        order = np.argsort(lines["conversation"], kind="stable")
        opens = np.diff(lines["conversation"][order], prepend=-(2**62)) != 0
        number = np.cumsum(opens) - 1
        places = np.arange(len(lines)) + GAP * number
        # Places.
        self.of_line: Rows = np.empty_like(places)
        self.of_line[order] = places
        self.of_excerpt: Rows = self.of_line[line_of]
        self.of_question: Rows = self.of_line[lines["asks"]]
        self.starts: Rows = places[opens]
        self.size = int(places[-1]) + 1
        # By place.
        self.conversation: Rows = np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=self.size))
        length = self.spread(lines["length"])
        self.line_damping, self.window_damping = _damping(length), _damping(over_window(length))
        self.asks = self.spread(lines["asks"])
        depth = np.minimum(np.arange(self.size) - self.starts[self.conversation], 60)
        self.opening = np.exp(-depth / OPENING_LINES, dtype=np.float32)
        # By conversation.
        self.conversation_damping = _damping(np.add.reduceat(length, self.starts))

    def spread(self, by_line: np.ndarray) -> np.ndarray:
        by_place = np.zeros(self.size, np.float32)
        by_place[self.of_line] = by_line
        return by_place


def shifted(back: int) -> tuple[slice, slice]:
    """Some places, and those that many lines before them."""
    return (slice(back, None), slice(-back)) if back > 0 else (slice(back), slice(-back, None))


def over_window(values: np.ndarray) -> np.ndarray:
    sums = values.copy()
    for here, there in map(shifted, WINDOW):
        sums[..., here] += values[..., there]
    return sums


def saturated(counts: np.ndarray, damping: np.ndarray) -> np.ndarray:
    return (SATURATION + 1) * counts / (counts + damping)


def _damping(lengths: np.ndarray) -> np.ndarray:
    """A term counts for less in a long text."""
    usual = max(float(lengths.sum()) / max(int(np.count_nonzero(lengths)), 1), 1.0)
    return SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE / usual * lengths)
