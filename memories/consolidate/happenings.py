"""A bond's events, in the form in which they are compared with one another."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from language.labels import Act, Deed
from language.script import LANGUAGES
from language.vectors import Vector, Vectors, unit
from memories.models import Bond, Memory, Speaker
from memories.recall.loading import load_changes
from memories.summaries.tellings import Names, Telling

_FAVOURS = ("", Deed.HELP, Deed.GIFT)


@dataclass(eq=False)
class Happening:
    memory: Memory
    # For a merged memory, its latest.
    telling: Telling
    vector: Vector
    # How many times it has been told.
    times: int
    # It has changed since the last pass. What has not was already compared with all the rest.
    is_new: bool

    @cached_property
    def deed(self) -> str:
        """Readers pass over some small favours, and take some help for a gift."""
        memory, telling = self.memory, self.telling
        if memory.act != Act.EVENT or memory.speaker == Speaker.CHARACTER or memory.deed not in _FAVOURS:
            return memory.deed
        return telling.favour or memory.deed or (Deed.HELP if telling.has_form("service") else "")

    @property
    def is_ours(self) -> bool:
        """Neither the player nor the game has had a hand in it, so consolidation may."""
        return self.memory.origin == Memory.Origin.INFERRED and not (self.memory.locked or self.memory.starred)


class BySubject:
    """Finds the happenings that are about all of some words."""

    def __init__(self, happenings: Iterable[Happening]) -> None:
        self._holding: dict[str, list[Happening]] = defaultdict(list)
        for happening in happenings:
            for word in happening.telling.subject:
                self._holding[word].append(happening)

    def about(self, subject: frozenset[str]) -> list[Happening]:
        fewest: list[Happening] = min((self._holding[word] for word in subject), key=len, default=[])
        return [happening for happening in fewest if subject <= happening.telling.subject]


def load_vectors(bond: Bond) -> dict[int, Vectors]:
    """For each memory, the vectors of the excerpts that it rests on."""
    changes = load_changes(bond.pk, since=-1)
    assert changes, "The bond is locked."
    records, rows = changes.excerpts.records, defaultdict(list)
    for row in np.flatnonzero(~records["is_detail"]).tolist():
        rows[int(records["memory"][row])].append(row)
    return {key: changes.excerpts.vectors[chosen] for key, chosen in rows.items()}


def load_happenings(bond: Bond) -> list[Happening]:
    """In the order in which they were last told."""
    vectors = load_vectors(bond)
    names = {language: Names.of(bond, language) for language in LANGUAGES}
    pooled = bond.excerpts.filter(memory__form=Memory.Form.MERGED, is_detail=False).order_by("memory", "-said_at")
    latest = dict(pooled.distinct("memory").values_list("memory", "telling"))
    events = bond.memories.filter(kind=Memory.Kind.EVENT, status__in=[Memory.Status.ACTIVE, Memory.Status.FADED])
    return [
        Happening(
            memory,
            Telling(latest.get(memory.pk, memory.text), names[memory.language]),
            vectors[memory.pk][0] if len(vectors[memory.pk]) == 1 else unit(vectors[memory.pk].sum(axis=0)),
            times=len(vectors[memory.pk]),
            is_new=memory.revision > bond.consolidated_revision,
        )
        for memory in events.order_by("said_at", "id")
        if memory.pk in vectors
    ]
