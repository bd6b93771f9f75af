"""The player's facts that bear on what is being proposed: the allergy, when it is dinner."""

import numpy as np

from language.labels import Slot
from memories.models import Memory
from memories.recall.cue import Cue
from memories.recall.loading import SLOTS, STATUSES, TOPIC_BITS

CAUTIONS = (Slot.ALLERGY, Slot.DIET, Slot.FEAR, Slot.CONDITION, Slot.DISLIKE)
# Without a topic in common, this much of a match will do: the fear of heights, when it is climbing.
NEAR_STRENGTH = 0.35

_CODES = [SLOTS.index(slot) for slot in CAUTIONS]


def bearing(memories: np.ndarray, cue: Cue, strength: np.ndarray) -> np.ndarray:
    if not cue.proposes:
        return np.zeros(len(memories), bool)
    proposed = sum(TOPIC_BITS[topic] for topic in cue.proposed)
    current = memories["about_player"] & (memories["status"] == STATUSES.index(Memory.Status.ACTIVE))
    return (
        current
        & np.isin(memories["slot"], _CODES)
        & ((memories["topics"] & proposed > 0) | (strength >= NEAR_STRENGTH))
    )
