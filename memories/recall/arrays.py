"""Arrays that grow a little at a time. They never change, so threads share them without a lock."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from language.terms import TermIds
from language.vectors import Vectors

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class VectorStack:
    """Vectors in a few blocks, so that adding a turn does not copy them all."""

    blocks: tuple[Vectors, ...] = ()

    def plus(self, vectors: Vectors) -> "VectorStack":
        blocks = [*self.blocks, vectors] if len(vectors) else list(self.blocks)
        while len(blocks) > 1 and 4 * len(blocks[-1]) > len(blocks[-2]):
            blocks[-2:] = [np.concatenate(blocks[-2:])]
        return VectorStack(tuple(blocks))

    def __matmul__(self, other: Vectors) -> Vectors:
        return np.concatenate([block @ other for block in self.blocks])

    @property
    def nbytes(self) -> int:
        return sum(block.nbytes for block in self.blocks)


@dataclass(frozen=True)
class Postings:
    """Every term of every row, unsorted: at this size a scan is as quick as an inverted index, with no building."""

    terms: TermIds = field(default_factory=lambda: np.zeros(0, np.uint32))
    rows: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))

    def plus(self, terms: TermIds, rows: NDArray[np.integer]) -> "Postings":
        return Postings(np.concatenate([self.terms, terms]), np.concatenate([self.rows, rows], dtype=np.int32))

    def find(self, wanted: TermIds) -> tuple[Rows, Rows]:
        """For each occurrence of these sorted terms, its row and the term's place in `wanted`."""
        sieve = np.zeros(2**16, bool)
        sieve[wanted & 0xFFFF] = True
        places = np.flatnonzero(sieve.take(self.terms.view(np.uint16)[::2]))
        columns = np.minimum(np.searchsorted(wanted, self.terms[places]), len(wanted) - 1)
        exact = wanted[columns] == self.terms[places]
        return self.rows[places[exact]].astype(np.intp), columns[exact]

    @property
    def nbytes(self) -> int:
        return self.terms.nbytes + self.rows.nbytes
