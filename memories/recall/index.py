"""A bond as arrays, kept in each process and caught up by revision. It holds numbers, never words."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

import numpy as np
from cachetools import LRUCache

from language.vectors import unit
from memories.models import Bond
from memories.recall.arrays import Postings, Rows, VectorStack
from memories.recall.loading import EXCERPT, LINE, MEMORY, Changes, load_changes

CACHE_BYTES = 128 * 2**20
# Stands for the objects around the arrays, so that a great many empty bonds fill the cache too.
ENTRY_BYTES = 8 * 2**10


@dataclass(frozen=True)
class Index:
    revision: int = -1
    # Turns in the order of their reading. Excerpts point into these and into the memories, which are in order of id.
    lines: np.ndarray = field(default_factory=lambda: np.zeros(0, LINE.dtype))
    line_terms: Postings = field(default_factory=Postings)
    line_vectors: VectorStack = field(default_factory=VectorStack)
    excerpts: np.ndarray = field(default_factory=lambda: np.zeros(0, EXCERPT.dtype))
    excerpt_terms: Postings = field(default_factory=Postings)
    excerpt_vectors: VectorStack = field(default_factory=VectorStack)
    line_of: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    memory_of: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    memories: np.ndarray = field(default_factory=lambda: np.zeros(0, MEMORY.dtype))
    play_days: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))

    @cached_property
    def nbytes(self) -> int:
        return ENTRY_BYTES + sum(getattr(part, "nbytes", 0) for part in vars(self).values())

    def plus(self, changes: Changes) -> "Index":
        if not (len(changes.lines.records) or len(changes.excerpts.records) or len(changes.memories)):
            return Index(
                **{name: getattr(self, name) for name in self.__dataclass_fields__} | {"revision": changes.revision}
            )
        first = len(self.lines)
        order = np.argsort(changes.lines.records["id"])
        place = np.argsort(order)
        lines = np.concatenate([self.lines, changes.lines.records[order]])
        memories = _updated(self.memories, changes.memories)

        new = changes.excerpts
        by_id = np.argsort(lines["id"], kind="stable")
        line_of = by_id[np.searchsorted(lines["id"], new.records["line"], sorter=by_id)]
        excerpt_rows = np.repeat(np.arange(len(new.records)), new.records["length"])

        vectors = np.zeros((len(order), new.vectors.shape[1]), np.float32)
        vectors[place[~changes.lines.records["cleared"]]] = changes.lines.vectors
        line_terms = self.line_terms.plus(
            changes.lines.terms, first + np.repeat(place, changes.lines.records["length"])
        )
        # A line whose text is gone is known by its excerpts.
        standing_in = lines["cleared"][line_of] & (line_of >= first)
        if standing_in.any():
            np.add.at(vectors, line_of[standing_in] - first, new.vectors[standing_in])
            np.add.at(lines["length"], line_of[standing_in], new.records["length"][standing_in])
            theirs = standing_in[excerpt_rows]
            line_terms, vectors = line_terms.plus(new.terms[theirs], line_of[excerpt_rows[theirs]]), unit(vectors)

        return Index(
            revision=changes.revision,
            lines=lines,
            line_terms=line_terms,
            line_vectors=self.line_vectors.plus(vectors),
            excerpts=np.concatenate([self.excerpts, new.records]),
            excerpt_terms=self.excerpt_terms.plus(new.terms, len(self.excerpts) + excerpt_rows),
            excerpt_vectors=self.excerpt_vectors.plus(new.vectors),
            line_of=np.concatenate([self.line_of, line_of]),
            memory_of=np.concatenate([self.memory_of, np.searchsorted(memories["id"], new.records["memory"])]),
            memories=memories,
            play_days=changes.play_days,
        )


_cache: LRUCache[UUID, Index] = LRUCache(CACHE_BYTES, getsizeof=lambda index: min(index.nbytes, CACHE_BYTES))
_guard = threading.Lock()


def index_of(bond: Bond, *, keep: bool = True) -> Index:
    """The bond as of its revision, or later. Inside a transaction that has written, pass `keep=False`."""
    if not bond.pk:
        return Index()
    with _guard:
        index = _cache.get(bond.uid) or Index()
    if index.revision >= bond.revision:
        return index
    if index.revision < bond.reshaped:
        index = Index()
    changes = load_changes(bond.pk, since=index.revision)
    if changes and 0 <= index.revision < changes.reshaped:
        index, changes = Index(), load_changes(bond.pk, since=-1)
    index = index.plus(changes) if changes else Index()
    if keep:
        with _guard:
            _cache[bond.uid] = index
    return index


def _updated(memories: np.ndarray, changed: np.ndarray) -> np.ndarray:
    changed = changed[np.argsort(changed["id"])]
    places = np.searchsorted(memories["id"], changed["id"])
    known = places < len(memories)
    memories = np.concatenate([memories, changed[~known]])
    memories[places[known]] = changed[known]
    return memories
