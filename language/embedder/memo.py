from collections.abc import Sequence

import numpy as np

from language.embedder.base import Embedder
from language.vectors import Vector, Vectors


class Embeddings:
    """Embeds each distinct text once. Made for one job and then dropped, so that no words stay in memory."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: dict[str, Vector] = {}

    def of(self, texts: Sequence[str]) -> Vectors:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self.keep(new, self.embedder.embed(new))
        return np.array([self._known[text] for text in texts], np.float32).reshape(-1, self.embedder.dimensions)

    def one(self, text: str) -> Vector:
        return self.of([text])[0]

    def keep(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Take vectors that the same embedder has already made."""
        self._known.update(zip(texts, vectors, strict=True))
