"""Memories as the API and the player's export show them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from memories.erase import Erasure
from memories.importance import Factors
from memories.models import Excerpt, Memory


@dataclass
class MemoryOut:
    id: UUID
    kind: Memory.Kind
    text: str
    about: str
    importance: int
    emotion: str
    occurred_on: date | None
    day: int | None
    place: str | None
    people: list[str]
    status: Memory.Status
    origin: Memory.Origin
    locked: bool
    starred: bool
    slot: str | None
    value: str | None
    tentative: bool
    sources: list[str]
    created_at: datetime


@dataclass
class ExcerptOut:
    text: str
    turn: str | None
    at: datetime


@dataclass
class MemoryInFull(MemoryOut):
    excerpts: list[ExcerptOut]
    factors: Factors
    replaced_by: UUID | None
    # For a suggestion: the memory that it contradicts.
    challenges: UUID | None


def fields_of(memory: Memory, sources: Sequence[str | None]) -> dict:
    """The fields of a `MemoryOut`."""
    return {
        "id": memory.uid,
        "kind": memory.kind,
        "text": memory.text,
        "about": memory.about,
        "importance": memory.weight,
        "emotion": memory.emotion,
        "occurred_on": memory.occurred_on,
        "day": memory.day,
        "place": memory.place or None,
        "people": memory.people,
        "status": memory.status,
        "origin": memory.origin,
        "locked": memory.locked,
        "starred": memory.starred,
        "slot": memory.slot or None,
        "value": memory.value or None,
        "tentative": memory.tentative,
        "sources": [source for source in dict.fromkeys(sources) if source is not None],
        "created_at": memory.created_at,
    }


def in_full(memories: Sequence[Memory]) -> list[MemoryInFull]:
    """With their original words, in two queries however many there are."""
    excerpts = defaultdict(list)
    words = Excerpt.objects.filter(memory__in=memories).order_by("said_at", "turn", "start")
    for key, text, turn, at in words.values_list("memory", "text", "turn__external_id", "said_at"):
        excerpts[key].append(ExcerptOut(text, turn, at))
    linked = {key for memory in memories for key in (memory.replaced_by_id, memory.challenges_id) if key}
    uids: dict[int | None, UUID] = dict(Memory.objects.filter(pk__in=linked).values_list("pk", "uid"))
    return [
        MemoryInFull(
            **fields_of(memory, [excerpt.turn for excerpt in excerpts[memory.pk]]),
            excerpts=excerpts[memory.pk],
            factors=Factors(**memory.factors),
            replaced_by=uids.get(memory.replaced_by_id),
            challenges=uids.get(memory.challenges_id),
        )
        for memory in memories
    ]


@dataclass
class ErasureOut:
    memories: list[UUID]
    rebuilt: list[UUID]
    turns: list[str]
    triples: int
    tasks: list[str]
    relationship_changes: int


def erasure_out(plan: Erasure) -> ErasureOut:
    return ErasureOut(
        memories=[memory.uid for memory in plan.memories],
        rebuilt=[memory.uid for memory in plan.rebuilt],
        turns=[turn.external_id for turn in plan.turns],
        triples=len(plan.triples),
        tasks=[task.task_id for task in plan.tasks],
        relationship_changes=len(plan.changes),
    )
