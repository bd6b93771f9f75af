"""An embedding model behind an OpenAI-compatible endpoint."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai

from language.embedder.base import Embedder, Later
from language.embedder.errors import EmbedderError
from language.vectors import Vectors, unit

# An endpoint does not say what it accepts. These fit a window of 512 tokens and the smallest common batch limit.
PIECE_BYTES = 1200
BATCH = 10
TIMEOUT_SECONDS = 20
CALLS_AT_ONCE = 32


class RemoteEmbedder(Embedder):
    def __init__(self, name: str, *, url: str, key: str) -> None:
        self.name = name
        self._client = openai.OpenAI(base_url=url, api_key=key or "none", timeout=TIMEOUT_SECONDS)
        self._calls = ThreadPoolExecutor(CALLS_AT_ONCE, "embedding")

    def start_encoding(self, texts: Sequence[str]) -> Later[Vectors]:
        return self._calls.submit(self._encode, texts).result

    def _encode(self, texts: Sequence[str]) -> Vectors:
        """A long text is the mean of its pieces."""
        rows, pieces = zip(*((row, piece) for row, text in enumerate(texts) for piece in _pieces(text)), strict=True)
        vectors = np.concatenate([self._ask(pieces[start : start + BATCH]) for start in range(0, len(pieces), BATCH)])
        sums = np.zeros((len(texts), vectors.shape[1]), np.float32)
        np.add.at(sums, list(rows), vectors * np.array([[len(piece)] for piece in pieces]))
        return unit(sums)

    def _ask(self, pieces: Sequence[str]) -> Vectors:
        try:
            reply = self._client.embeddings.create(model=self.name, input=list(pieces), encoding_format="float")
            vectors = {item.index: item.embedding for item in reply.data}
            return unit(np.array([vectors[index] for index in range(len(pieces))], np.float32))
        except (openai.OpenAIError, AttributeError, KeyError, TypeError, ValueError) as error:
            # The endpoint's own message may quote the text, so it is dropped.
            raise EmbedderError(
                f"The endpoint in JIDE_EMBEDDER_URL gave no vectors for {self.name} ({type(error).__name__})."
            ) from None


def _pieces(text: str) -> list[str]:
    text = text or " "  # endpoints refuse an empty input
    step = max(PIECE_BYTES * len(text) // len(text.encode()), 1)
    return [text[start : start + step] for start in range(0, len(text), step)]
