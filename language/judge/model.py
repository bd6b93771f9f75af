"""The tuned encoder with its heads. It loads on first use, once a process."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from language.embedder.tuned import TunedEncoder
from language.judge.heads import WEIGHTS
from language.vectors import Vectors

_loading = threading.Lock()


class Model:
    def __init__(self, weights: Path) -> None:
        self._encoder = TunedEncoder(weights)
        heads = load_file(weights)
        self._weight = heads["heads.weight"].astype(np.float32).T.copy()
        self._bias = heads["heads.bias"].astype(np.float32)

    def outputs(self, rows: Sequence[list[int]]) -> list[Vectors]:
        """For each row, a matrix of its tokens by `heads.COLUMNS`."""
        return [states @ self._weight + self._bias for states in self._encoder.states(rows)]


def shipped_model() -> Model:
    with _loading:
        return _load()


@cache
def _load() -> Model:
    return Model(WEIGHTS / "reader.safetensors")
