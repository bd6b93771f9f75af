"""A pretrained encoder, tuned, with heads that read each token's state."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from language.embedder import Later
from language.embedder.checkpoints import Checkpoint
from language.embedder.runtime import Lengths, Runtime
from language.judge.tokens import UNKNOWN, VOCABULARY, usual_tokens
from language.vectors import Vectors

# A line with a smaller share of known tokens is in some other language.
KNOWN_SHARE = 0.8


class TunedEncoder:
    def __init__(self, checkpoint: Checkpoint, changes: Path, *, every_language: bool) -> None:
        """It converts the model on first use, and starts no thread until it judges, so a process may fork."""

        def make(target: Path) -> None:
            from language.embedder.convert import convert

            tokens = np.arange(VOCABULARY) if every_language else usual_tokens()
            convert(checkpoint, target, changes, tokens)
            places = np.full(VOCABULARY, UNKNOWN, np.int32)
            places[tokens] = np.arange(len(tokens))
            np.save(target / "places.npy", places)

        folder = checkpoint.converted(make, changes)
        self._runtime, self._places = Runtime(folder), np.load(folder / "places.npy")
        with safe_open(changes, "numpy") as stored:
            self._weight = stored.get_tensor("heads.weight").astype(np.float32).T.copy()
            self._bias = stored.get_tensor("heads.bias").astype(np.float32)

    def knows(self, row: list[int]) -> bool:
        return bool((self._places[row] != UNKNOWN).mean() >= KNOWN_SHARE)

    def outputs(self, rows: Sequence[list[int]]) -> list[Vectors]:
        """For each row, a matrix of its tokens by `heads.COLUMNS`."""
        return [outputs() for outputs in self.start(rows)]

    def start(self, rows: Sequence[list[int]]) -> list[Later[Vectors]]:
        """Like `outputs`, while the caller goes on."""
        coming = self._runtime.start([self._places[row].tolist() for row in rows], self._heads)
        return [partial(_unpadded, outputs, len(row)) for outputs, row in zip(coming, rows, strict=True)]

    def _heads(self, states: Vectors, _: Lengths) -> Vectors:
        return states @ self._weight + self._bias


def _unpadded(outputs: Later[Vectors], length: int) -> Vectors:
    return outputs()[:length]
