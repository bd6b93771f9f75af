"""Lines laid out in a row with gaps between conversations, so that a line's neighbours are a plain shift away."""

import numpy as np

from memories.recall.arrays import Rows

# As far as any signal looks.
GAP = 3
# News tends to come in the first few lines of a conversation.
OPENING_LINES = 3


class Layout:
    def __init__(self, lines: np.ndarray, line_of: Rows) -> None:
        opens = np.concatenate([[True], lines["conversation"][1:] != lines["conversation"][:-1]])
        number = np.cumsum(opens) - 1
        # Places.
        self.of_line: Rows = np.arange(len(lines)) + GAP * number
        self.of_excerpt: Rows = self.of_line[line_of]
        self.of_question: Rows = self.of_line[lines["asks"]]
        self.starts: Rows = self.of_line[opens]
        self.size = int(self.of_line[-1]) + 1
        # By place.
        self.conversation: Rows = np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=self.size))
        self.length = self.spread(lines["length"])
        self.log_length = np.log1p(self.length)
        self.asks = self.spread(lines["asks"])
        self.opening = self.spread(np.exp(np.maximum(self.starts[number] - self.of_line, -60) / OPENING_LINES))

    def spread(self, by_line: np.ndarray) -> np.ndarray:
        by_place = np.zeros(self.size, np.float32)
        by_place[self.of_line] = by_line
        return by_place
