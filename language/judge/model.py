"""The trained models. Each loads on first use, once a process."""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from language.embedder.tuned import TunedEncoder, merged_model
from language.judge.network import Network
from language.vectors import Vectors

WEIGHTS = Path(__file__).with_name("weights")


class Models:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loading = threading.Lock()
        self._encoder: TunedEncoder | None = None

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def prepare(self) -> None:
        """Do the slow work of a first use. It starts no thread, so a process may fork afterwards."""
        merged_model(self.path("encoder"))

    def outputs(self, rows: Sequence[list[int]]) -> list[Vectors]:
        """The tuned encoder's: for each row, a matrix of its tokens by `heads.COLUMNS`."""
        with self._loading:
            self._encoder = self._encoder or TunedEncoder(self.path("encoder"))
        weight, bias = self._heads
        return [states @ weight + bias for states in self._encoder.states(rows)]

    @cached_property
    def gist(self) -> Network:
        return Network(self.path("gist"))

    @cached_property
    def line(self) -> Network:
        return Network(self.path("line"))

    @cached_property
    def pair(self) -> Network:
        return Network(self.path("pair"))

    @cached_property
    def _heads(self) -> tuple[Vectors, Vectors]:
        stored = load_file(self.path("encoder"))
        return stored["heads.weight"].astype(np.float32).T.copy(), stored["heads.bias"].astype(np.float32)


SHIPPED = Models(WEIGHTS)
