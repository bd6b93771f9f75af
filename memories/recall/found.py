"""The words of the few memories that were ranked best."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from characters.sql import Query, array_of
from language.labels import Deed, Feeling, Topic
from memories.models import Memory
from memories.present import MemoryOut, fields_of
from memories.recall.ranking import Explanation, Ranked

GRAVE_IMPORTANCE = 6
DEEP_SECRET_IMPORTANCE = 8

# One round trip, by primary keys.
_FOUND = Query(
    """select {columns}, exists (select from memories_memory s where s.challenges_id = m.id),
              e.id, e.said_at, e.text, e.telling
       from memories_excerpt e join memories_memory m on m.id = e.memory_id where e.id = any(%(keys)s::int8[])""",
    skip=(
        *("bond", "language", "form", "replaced_by", "challenges", "factors", "importance_fixed"),
        *("concluded", "touched_on", "returns", "revision"),
    ),
    m=Memory,
)


class Words(NamedTuple):
    said_at: datetime
    text: str
    telling: str


@dataclass
class Recalled(MemoryOut):
    score: float
    mention: Literal["say", "background"]
    # Only when asked for.
    explain: Explanation | None


@dataclass
class Found:
    ranked: Ranked
    memory: Memory
    # Of the excerpt that matches best.
    words: Words
    # The player has since said otherwise, and has not yet settled which holds.
    in_doubt: bool
    say: bool = False

    @property
    def is_painful(self) -> bool:
        memory = self.memory
        grave = not {Topic.DEATH, Topic.MENTAL}.isdisjoint(memory.topics)
        hurts = memory.feeling in (Feeling.SAD, Feeling.SHAME) or memory.importance >= GRAVE_IMPORTANCE
        is_confided = memory.deed == Deed.TRUST and memory.importance >= DEEP_SECRET_IMPORTANCE
        return memory.feeling == Feeling.GRIEF or (grave and hurts) or is_confided

    def shown(self, *, explain: bool) -> Recalled:
        return Recalled(
            **fields_of(self.memory, self.ranked.sources),
            score=self.ranked.score,
            mention="say" if self.say else "background",
            explain=self.ranked.explanation if explain else None,
        )


def fetch(ranked: list[Ranked]) -> list[Found]:
    """Words always come from the database, so what was erased a moment ago is simply not there."""
    if not ranked:
        return []
    stored = {
        (memory.pk, excerpt): (memory, Words(*words), in_doubt)
        for memory, in_doubt, excerpt, *words in _FOUND.all(keys=array_of(item.excerpt for item in ranked))
    }
    return [Found(item, *row) for item in ranked if (row := stored.get((item.key, item.excerpt)))]
