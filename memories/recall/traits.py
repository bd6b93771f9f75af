"""What ranking needs to know of a bond's memories whatever the cue, worked out once a revision."""

import numpy as np

from memories.models import Memory
from memories.models.memory import MOST_IMPORTANT
from memories.recall.arrays import Rows
from memories.recall.kinds import is_caution, kinds_of
from memories.recall.loading import STATUSES

# In days of play.
RECENCY_HALF_LIFE = 7
# From this importance up, a memory counts as ever more recent, so that nothing new buries it.
TIMELESS_FROM = 6


class Traits:
    def __init__(self, memories: np.ndarray, memory_of: Rows, speakers: np.ndarray, play_days: np.ndarray) -> None:
        # By excerpt.
        self.speakers: Rows = speakers.astype(np.intp)
        self.kinds = kinds_of(memories).take(memory_of, axis=1)
        self.is_caution = is_caution(memories)[memory_of].astype(np.float32)
        # By memory. Importance and recency run from 0 to 1.
        self.is_active, self.is_faded, self.is_outdated = (
            memories["status"] == STATUSES.index(status)
            for status in (Memory.Status.ACTIVE, Memory.Status.FADED, Memory.Status.OUTDATED)
        )
        importance = memories["importance"].astype(np.float32)
        age = len(play_days) - np.searchsorted(play_days, memories["touched_on"], side="right")
        timeless = (importance - TIMELESS_FROM) / (MOST_IMPORTANT - TIMELESS_FROM)
        self.importance = importance / MOST_IMPORTANT
        self.recency = np.maximum(np.exp2(age / -RECENCY_HALF_LIFE, dtype=np.float32), timeless)
        # The memories that have been replaced, and for each the one that now holds.
        self.replaced, self.heirs = _succession(memories)


def _succession(memories: np.ndarray) -> tuple[Rows, Rows]:
    old = heirs = np.flatnonzero(memories["replaced_by"])
    for _ in range(len(old)):
        successors = memories["replaced_by"][heirs]
        if not successors.any():
            break
        heirs = np.where(successors, np.searchsorted(memories["id"], successors), heirs)
    return old, heirs
