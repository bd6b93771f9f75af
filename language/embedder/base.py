from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.resources import files
from typing import TypeVar

import numpy as np

from language.script import LANGUAGES, language_of
from language.vectors import Vectors, unit

T = TypeVar("T")
# The result of work that is under way. Calling it waits.
Later = Callable[[], T]


class Embedder(ABC):
    name: str

    @abstractmethod
    def start_encoding(self, texts: Sequence[str]) -> Later[Vectors]:
        """The model's own unit vectors, one a text."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self.start_encoding(texts)()

    def start(self, texts: Sequence[str]) -> Later[Vectors]:
        """Like `embed`, while the caller goes on."""
        encoded = self.start_encoding(texts)
        centres = np.array([self._centres[language_of(text)] for text in texts])
        return lambda: unit(encoded() - centres)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors with the language's average taken out.

        Unrelated lines then score near zero with any model and in both languages, so one set of thresholds serves all.
        """
        return self.start(texts)() if texts else np.zeros((0, self.dimensions), np.float32)

    @property
    def dimensions(self) -> int:
        return len(self._centres["en"])

    @cached_property
    def _centres(self) -> dict[str, Vectors]:
        # Stored vectors depend on these lines: changing one is a change of model.
        lines = files(__package__).joinpath("ordinary_lines.txt").read_text("utf-8").splitlines()
        vectors = self.encode(lines)
        spoken = np.array([language_of(line) for line in lines])
        return {language: vectors[spoken == language].mean(axis=0) for language in LANGUAGES}
