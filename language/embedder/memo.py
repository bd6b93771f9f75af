from collections.abc import Sequence

import numpy as np

from language.embedder.base import Embedder, Later
from language.vectors import Vector, Vectors

AHEAD_TEXTS = 48


class Embeddings:
    """Embeds each distinct text once. Made for one job and then dropped, so that no words stay in memory."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: dict[str, Vector] = {}
        # Too few yet to fill the model's batches. They are started with whatever is asked for next.
        self._expected: dict[str, None] = {}
        # Each with the texts that were started together.
        self._coming: dict[str, tuple[list[str], Later[Vectors]]] = {}

    def expect(self, texts: Sequence[str]) -> None:
        """Note texts that will be asked for in about this order. They are started once there are enough."""
        for text in texts:
            if text not in self._known and text not in self._coming:
                self._expected[text] = None
            if len(self._expected) == AHEAD_TEXTS:
                self.start()

    def start(self, texts: Sequence[str] = ()) -> None:
        """Embed these and all that are expected, while the caller does other work."""
        wanted, self._expected = self._expected | dict.fromkeys(texts), {}
        if batch := [text for text in wanted if text not in self._known and text not in self._coming]:
            self._coming |= dict.fromkeys(batch, (batch, self.embedder.start(batch)))

    def of(self, texts: Sequence[str]) -> Vectors:
        if any(text not in self._known and text not in self._coming for text in texts):
            self.start(texts)
        return np.array([self.one(text) for text in texts], np.float32).reshape(-1, self.embedder.dimensions)

    def one(self, text: str) -> Vector:
        if text not in self._known:
            if text not in self._coming:
                self.start([text])
            batch, vectors = self._coming[text]
            self.keep(batch, vectors())
        return self._known[text]

    def keep(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Take vectors that the same embedder has already made."""
        self._known.update(zip(texts, vectors, strict=True))
