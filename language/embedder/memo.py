from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from language.embedder.base import Embedder
from language.vectors import Vector, Vectors

AHEAD_TEXTS = 96

_ahead = ThreadPoolExecutor(2, "embedding")


class Embeddings:
    """Embeds each distinct text once. Made for one job and then dropped, so that no words stay in memory."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: dict[str, Vector] = {}
        self._coming: dict[str, tuple[Future[Vectors], int]] = {}

    def expect(self, texts: Sequence[str]) -> None:
        """Start on texts that will be asked for in about this order, while the caller does other work."""
        new = [text for text in dict.fromkeys(texts) if text not in self._known and text not in self._coming]
        for start in range(0, len(new), AHEAD_TEXTS):
            chunk = new[start : start + AHEAD_TEXTS]
            vectors = _ahead.submit(self.embedder.embed, chunk)
            self._coming |= {text: (vectors, row) for row, text in enumerate(chunk)}

    def of(self, texts: Sequence[str]) -> Vectors:
        for text in self._coming.keys() & set(texts):
            vectors, row = self._coming.pop(text)
            self._known[text] = vectors.result()[row]
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self.keep(new, self.embedder.embed(new))
        return np.array([self._known[text] for text in texts], np.float32).reshape(-1, self.embedder.dimensions)

    def one(self, text: str) -> Vector:
        return self.of([text])[0]

    def keep(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Take vectors that the same embedder has already made."""
        self._known.update(zip(texts, vectors, strict=True))
