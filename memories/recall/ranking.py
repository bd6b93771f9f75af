"""Ranking a bond's memories by relevance, importance and recency."""

from dataclasses import dataclass

import numpy as np

from characters.models import Character
from language.labels import Intent
from memories.models import Memory, Speaker
from memories.recall.bearing import bearing
from memories.recall.cue import Cue
from memories.recall.index import Index
from memories.recall.loading import SPEAKERS, STATUSES
from memories.recall.signals import signals_of

# Importance and recency each run from 0 to 1. These weights put them on the scale of relevance.
PROFILES = {Character.Profile.COMPANION: (1.2, 0.2), Character.Profile.CASUAL: (0.5, 1.2)}
RECENCY_HALF_LIFE = 7
# From this importance up, a memory counts as ever more recent, so that nothing new buries it.
TIMELESS_FROM = 6
FADED_PENALTY = 1.0
FORMER_BONUS = 2.0
BEARING_BONUS = 6.0
# A vague line says little of its subject, so the weighty and the recent decide.
VAGUE_LEANING = 4.0
VAGUE_DEED_BONUS = 2.0

# The strength that finds a faded memory.
STRONG_CUE = 0.35

ACTIVE, FADED, OUTDATED = (
    STATUSES.index(s) for s in (Memory.Status.ACTIVE, Memory.Status.FADED, Memory.Status.OUTDATED)
)


@dataclass(frozen=True)
class Explanation:
    """The score is the sum of the first four."""

    relevance: float
    importance: float
    recency: float
    # For being faded, being what the past is asked about, or bearing on the moment.
    adjustment: float
    strength: float


@dataclass(frozen=True)
class Ranked:
    key: int
    score: float
    explanation: Explanation
    bears_on_moment: bool
    # The keys of its excerpts, best match first.
    excerpts: list[int]


def rank(index: Index, cue: Cue, character: Character, *, limit: int, public: bool) -> list[Ranked]:
    memories = index.memories
    if not limit or not len(index.excerpts):
        return []
    signals = signals_of(index, cue)
    matches = signals.relevance(index)
    relevant = _best_of(index, matches) * character.relevance_weight
    strength = _best_of(index, signals.strength)

    vague = cue.gist.intent == Intent.VAGUE
    for_importance, for_recency = np.array(PROFILES[Character.Profile(character.profile)]) * (
        VAGUE_LEANING if vague else 1
    )
    important = for_importance * character.importance_weight * memories["importance"] / 10
    age = len(index.play_days) - np.searchsorted(index.play_days, memories["touched_on"], side="right")
    timeless = (memories["importance"] - TIMELESS_FROM) / (10 - TIMELESS_FROM)
    recent = for_recency * character.recency_weight * np.maximum(0.5 ** (age / RECENCY_HALF_LIFE), timeless)

    status, bears = memories["status"], bearing(memories, cue, strength)
    adjustment = BEARING_BONUS * bears - FADED_PENALTY * (status == FADED)
    adjustment += FORMER_BONUS * cue.asks_former * (status == OUTDATED) + VAGUE_DEED_BONUS * vague * memories["is_deed"]
    if not cue.asks_former:
        _hand_down(memories, relevant, strength)
    allowed = (
        (status == ACTIVE) | ((status == FADED) & (strength >= STRONG_CUE)) | ((status == OUTDATED) & cue.looks_back)
    )
    if public:
        allowed &= memories["speaker"] == SPEAKERS.index(Speaker.NARRATOR)

    scores = relevant + important + recent + adjustment
    candidates = np.flatnonzero(allowed)
    if len(candidates) > limit:
        candidates = candidates[np.argpartition(-scores[candidates], limit)[:limit]]
    ranked = []
    for row in sorted(candidates.tolist(), key=lambda row: (-scores[row], -row)):
        own = np.flatnonzero(index.memory_of == row)
        parts = (round(float(part[row]), 3) for part in (relevant, important, recent, adjustment, strength))
        excerpts = index.excerpts["id"][own[np.argsort(-matches[own], kind="stable")]].tolist()
        ranked.append(
            Ranked(
                int(memories["id"][row]), round(float(scores[row]), 3), Explanation(*parts), bool(bears[row]), excerpts
            )
        )
    return ranked


def _best_of(index: Index, by_excerpt: np.ndarray) -> np.ndarray:
    best = np.full(len(index.memories), -np.inf, by_excerpt.dtype)
    np.maximum.at(best, index.memory_of, by_excerpt)
    return best


def _hand_down(memories: np.ndarray, *signals: np.ndarray) -> None:
    """Whatever finds an outdated fact finds the one that replaced it, a little better."""
    old = np.flatnonzero(memories["replaced_by"])
    for row, heir in zip(old, np.searchsorted(memories["id"], memories["replaced_by"][old]), strict=True):
        for signal in signals:
            signal[heir] = max(signal[heir], signal[row] + 0.01)
