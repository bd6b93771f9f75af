"""A bond as arrays, kept in each process and caught up by revision. It holds numbers and ids, never words."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

import numpy as np
from cachetools import LRUCache

from memories.models import Bond
from memories.recall.arrays import Postings, Rows, VectorStack
from memories.recall.layout import Layout
from memories.recall.loading import EXCERPT, LINE, MEMORY, Changes, Part, load_changes
from memories.recall.traits import Traits

CACHE_BYTES = 128 * 2**20
# Stands for the objects around the arrays, so that a great many empty bonds fill the cache too.
ENTRY_BYTES = 8 * 2**10
# Excerpts of one line that are further apart than this count as unrelated.
MOST_IN_LINE = 8


@dataclass(frozen=True)
class Index:
    revision: int = -1
    # Turns in the order of their reading. Excerpts point into these and into the memories, which are in order of id.
    lines: np.ndarray = field(default_factory=lambda: np.zeros(0, LINE.dtype))
    # The game's own id of each line, or nothing for one that was no turn.
    sources: np.ndarray = field(default_factory=lambda: np.zeros(0, np.bytes_))
    line_terms: Postings = field(default_factory=Postings)
    question_vectors: VectorStack = field(default_factory=VectorStack)
    excerpts: np.ndarray = field(default_factory=lambda: np.zeros(0, EXCERPT.dtype))
    excerpt_terms: Postings = field(default_factory=Postings)
    excerpt_vectors: VectorStack = field(default_factory=VectorStack)
    # Each excerpt's part in its line's vector, which is as good as embedding the whole line again.
    shares: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    line_of: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    memory_of: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    memories: np.ndarray = field(default_factory=lambda: np.zeros(0, MEMORY.dtype))
    play_days: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))

    @cached_property
    def nbytes(self) -> int:
        return ENTRY_BYTES + sum(getattr(part, "nbytes", 0) for part in vars(self).values())

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.lines, self.line_of)

    @cached_property
    def traits(self) -> Traits:
        return Traits(self.memories, self.memory_of, self.lines["speaker"][self.line_of], self.play_days)

    def prepare(self) -> None:
        if len(self.lines):
            _ = self.layout, self.traits

    def sources_of(self, excerpts: list[int]) -> list[str | None]:
        return [self.sources[self.line_of[excerpt]].decode() or None for excerpt in excerpts]

    def plus(self, changes: Changes) -> "Index":
        new, first = changes.excerpts, len(self.lines)
        order = np.argsort(changes.lines.records["id"])
        lines = np.concatenate([self.lines, changes.lines.records[order]])
        by_id = np.argsort(lines["id"], kind="stable")
        line_of = by_id[np.searchsorted(lines["id"], new.records["line"], sorter=by_id)]
        memories = _updated(self.memories, changes.memories)

        # Questions' vectors came in the order of the rows, and must follow the lines into theirs.
        questions = changes.lines.vectors[np.argsort(changes.lines.records["id"][changes.lines.records["asks"]])]
        terms = changes.lines.terms
        term_lines = first + np.repeat(np.argsort(order), changes.lines.records["length"])
        term_excerpts = np.repeat(np.arange(len(new.records)), new.records["length"])
        # A line whose text is gone is known by its excerpts.
        theirs = ((lines["length"][line_of] == 0) & (line_of >= first))[term_excerpts]
        if theirs.any():
            terms = np.concatenate([terms, new.terms[theirs]])
            term_lines = np.concatenate([term_lines, line_of[term_excerpts[theirs]]])
            lines["length"][first:] = np.bincount(term_lines - first, minlength=len(order))

        return Index(
            revision=changes.revision,
            lines=lines,
            sources=np.concatenate([self.sources, changes.sources[order]]),
            line_terms=self.line_terms.plus(terms, term_lines),
            question_vectors=self.question_vectors.plus(questions),
            excerpts=np.concatenate([self.excerpts, new.records]),
            excerpt_terms=self.excerpt_terms.plus(new.terms, len(self.excerpts) + term_excerpts),
            excerpt_vectors=self.excerpt_vectors.plus(new.vectors),
            shares=np.concatenate([self.shares, _shares(new, line_of)]),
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
    if changes is None:
        return Index()
    if changes.is_empty:
        return index
    index = index.plus(changes)
    if keep:
        with _guard:
            _cache[bond.uid] = index
    return index


def _shares(excerpts: Part, line_of: Rows) -> np.ndarray:
    weights = np.sqrt(excerpts.records["length"] + 1, dtype=np.float32)
    squares = weights**2
    order = np.argsort(line_of, kind="stable")
    # The length of each line's weighted sum, from the products of the vectors that share a line.
    for distance in range(1, MOST_IN_LINE):
        same = np.flatnonzero(line_of[order[distance:]] == line_of[order[:-distance]])
        if not len(same):
            break
        one, other = order[same], order[same + distance]
        products = np.einsum("ij,ij->i", excerpts.vectors[one], excerpts.vectors[other])
        squares[one] += 2 * weights[one] * weights[other] * np.maximum(products, 0)
    return (weights / np.sqrt(np.bincount(line_of, squares)[line_of])).astype(np.float32)


def _updated(memories: np.ndarray, changed: np.ndarray) -> np.ndarray:
    changed = changed[np.argsort(changed["id"])]
    places = np.searchsorted(memories["id"], changed["id"])
    known = places < len(memories)
    memories = np.concatenate([memories, changed[~known]])
    memories[places[known]] = changed[known]
    return memories
