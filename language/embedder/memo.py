from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from language.embedder.base import Embedder
from language.vectors import Vector, Vectors

AHEAD_TEXTS = 64

_ahead = ThreadPoolExecutor(2, "embedding")


class Embeddings:
    """Embeds each distinct text once. Made for one job and then dropped, so that no words stay in memory."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: dict[str, Vector] = {}
        # Too few yet to be worth a thread. They are embedded with whatever is asked for next.
        self._expected: dict[str, None] = {}
        self._coming: dict[str, tuple[Future[Vectors], int]] = {}

    def expect(self, texts: Sequence[str]) -> None:
        """Start on texts that will be asked for in about this order, while the caller does other work."""
        for text in texts:
            if text not in self._known and text not in self._coming:
                self._expected[text] = None
            if len(self._expected) == AHEAD_TEXTS:
                vectors = _ahead.submit(self.embedder.embed, list(self._expected))
                self._coming |= {text: (vectors, row) for row, text in enumerate(self._expected)}
                self._expected = {}

    def of(self, texts: Sequence[str]) -> Vectors:
        if new := dict.fromkeys(text for text in texts if text not in self._known and text not in self._coming):
            batch, self._expected = list(self._expected | new), {}
            self.keep(batch, self.embedder.embed(batch))
        for text in self._coming.keys() & set(texts):
            vectors, row = self._coming.pop(text)
            self._known[text] = vectors.result()[row]
        return np.array([self._known[text] for text in texts], np.float32).reshape(-1, self.embedder.dimensions)

    def one(self, text: str) -> Vector:
        return self._known[text] if text in self._known else self.of([text])[0]

    def keep(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Take vectors that the same embedder has already made."""
        self._known.update(zip(texts, vectors, strict=True))
