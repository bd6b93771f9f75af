"""Lines laid out in a row with gaps between conversations, so that a line's neighbours are a plain shift away."""

import numpy as np

from memories.recall.arrays import Rows

# As far as any signal looks.
GAP = 3
# News tends to come in the first few lines of a conversation.
OPENING_LINES = 3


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
        self.length = self.spread(lines["length"])
        self.asks = self.spread(lines["asks"])
        depth = np.minimum(np.arange(self.size) - self.starts[self.conversation], 60)
        self.opening = np.exp(-depth / OPENING_LINES, dtype=np.float32)

    def spread(self, by_line: np.ndarray) -> np.ndarray:
        by_place = np.zeros(self.size, np.float32)
        by_place[self.of_line] = by_line
        return by_place
