"""A file of what players have erased, without words. It lies outside the database, so a restore cannot undo it."""

import os
import uuid
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal
from uuid import UUID

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, Field, ValidationError

from memories.erase.plan import Erasure
from memories.models import Bond
from memories.tombstones import bury, id_stone


class Entry(BaseModel):
    # Buried in the erasure's own transaction, so a database that has it needs no replay.
    id: UUID = Field(default_factory=uuid.uuid4)
    at: datetime = Field(default_factory=timezone.now)
    scope: Literal["parts", "contents", "bond", "player"]
    # The bond's, or the player's.
    uid: UUID
    stones: list[UUID] = []
    memories: list[UUID] = []
    # A turn's stone, and the part of the turn that was erased. Memories may have been merged since a backup.
    spans: list[tuple[UUID, int, int]] = []
    triples: list[int] = []
    tasks: list[int] = []


def path() -> Path:
    return Path(settings.JIDE_HOME) / "erased.jsonl"


def entry_for(bond: Bond, plan: Erasure) -> Entry:
    stones = {turn.pk: id_stone(bond, turn.external_id) for turn in plan.turns}
    # A corrected memory stays, but its old wording, if it came from no turn, is known only by the memory's id.
    written = {excerpt.memory_id for excerpt in plan.excerpts if excerpt.start == excerpt.end}
    return Entry(
        scope="parts",
        uid=bond.uid,
        stones=list(stones.values()),
        memories=[m.uid for m in plan.memories] + [m.uid for m in plan.rebuilt if m.pk in written],
        spans=[(stones[e.turn_id], e.start, e.end) for e in plan.excerpts if e.turn_id],
        triples=[triple.pk for triple in plan.triples],
        tasks=[task.pk for task in plan.tasks],
    )


def append(entry: Entry) -> None:
    """Call it last in the erasure's transaction: if the file cannot be written, nothing is erased."""
    bury([entry.id])
    path().parent.mkdir(parents=True, exist_ok=True)
    with open(path(), "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        # The leading line break keeps a write that a crash cut short from spoiling this one.
        file.write(b"\n" + entry.model_dump_json().encode())
        os.fsync(file.fileno())


def entries() -> Iterator[Entry]:
    if path().exists():
        with path().open("rb") as file:
            for line in file:
                # A line that was cut short belongs to an erasure that never committed.
                with suppress(ValidationError):
                    yield Entry.model_validate_json(line)


def replay() -> int:
    """Erase again what a restored database has brought back, and return the number of erasures."""
    from memories.erase.replay import replay_entries

    return replay_entries(list(entries()))
