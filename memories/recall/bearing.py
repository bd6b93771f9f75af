"""The player's facts that bear on the moment: the allergy when it is dinner, or all when they ask what she knows."""

import numpy as np

from language.labels import Slot
from memories.recall.cue import Cue
from memories.recall.index import Index
from memories.recall.kinds import is_caution
from memories.recall.loading import SLOTS

# Without a topic in common, this much of a match will do: the fear of heights, when it is climbing.
NEAR_STRENGTH = 0.35
LIKELY_PROPOSAL = 0.5

_ALLERGY = SLOTS.index(Slot.ALLERGY)


def bearing(index: Index, cue: Cue, strength: np.ndarray) -> np.ndarray:
    memories = index.memories
    if cue.proposes < LIKELY_PROPOSAL and not cue.asks_overview:
        return np.zeros(len(memories), bool)
    current = memories["about_player"] & index.traits.is_active
    if cue.asks_overview:
        return current & (memories["slot"] >= 0)
    return current & is_caution(memories) & ((memories["topics"] & cue.topics > 0) | (strength >= NEAR_STRENGTH))


def is_beside_the_point(memories: np.ndarray, cue: Cue, strength: np.ndarray) -> np.ndarray:
    """A proposal seeks allergies, but dinner has nothing to do with the one to penicillin."""
    is_unrelated = (memories["topics"] & cue.topics == 0) & (strength < NEAR_STRENGTH)
    return (memories["slot"] == _ALLERGY) & is_unrelated
