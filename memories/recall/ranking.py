"""Ranking a bond's memories by relevance, importance and recency."""

from dataclasses import dataclass

import numpy as np

from characters.models import Character
from language.labels import Intent
from memories.models import Memory, Speaker
from memories.models.memory import MOST_IMPORTANT
from memories.recall.bearing import LIKELY_PROPOSAL, bearing, is_beside_the_point
from memories.recall.cue import Cue
from memories.recall.fitness import evidence_for, fitness
from memories.recall.index import Index
from memories.recall.loading import SPEAKERS, STATUSES
from memories.recall.signals import Signals, with_meaning

# Importance and recency each run from 0 to 1. These weights put them on the scale of relevance.
PROFILES = {Character.Profile.COMPANION: (1.5, 0.2), Character.Profile.CASUAL: (0.5, 1.5)}
# In days of play.
RECENCY_HALF_LIFE = 7
# From this importance up, a memory counts as ever more recent, so that nothing new buries it.
TIMELESS_FROM = 6
# A vague line says little of its subject, so the weighty and the recent decide.
VAGUE_LEANING = 4.0

FADED_PENALTY = 0.05
# A faded memory needs this strength, or less if the player is asking, and must be nearly as relevant as the best.
STRONG_CUE, STRONG_QUESTION = 0.35, 0.15
FADED_MARGIN = 4.1
FORMER_BONUS = 2.0
BEARING_BONUS = 6.0
VAGUE_DEED_BONUS = 2.0
# For a second memory from the same line, which shares that line's signals and adds less than another would.
SIBLING_PENALTY = 2.0
# This many times the limit are looked at more closely.
SHORTLIST = 3

ACTIVE, FADED, OUTDATED = map(STATUSES.index, (Memory.Status.ACTIVE, Memory.Status.FADED, Memory.Status.OUTDATED))


@dataclass(frozen=True)
class Explanation:
    """The score is the sum of the first four."""

    relevance: float
    importance: float
    recency: float
    # For being faded, being what the past is asked about, bearing on the moment, or sharing a line with a better one.
    adjustment: float
    # How well it matches in itself, whatever else the bond holds.
    strength: float
    # The chance that it is the thing to say.
    fit: float


@dataclass(frozen=True)
class Ranked:
    key: int
    score: float
    explanation: Explanation
    bears_on_moment: bool
    # The key of the excerpt that matches best, and the ids of all its turns, best match first.
    excerpt: int
    sources: list[str | None]


def rank(index: Index, cue: Cue, surface: Signals, character: Character, *, limit: int, public: bool) -> list[Ranked]:
    memories, signals = index.memories, with_meaning(surface, index, cue)
    relevance, strength = _best_of(index, signals.relevance), _best_of(index, signals.strength)
    _share_with_successors(memories, relevance, strength, backwards=cue.asks_former)
    allowed = _allowed(memories, cue, relevance, strength, public=public)
    unscaled, relevance = relevance, relevance * character.relevance_weight
    importance, recency = _leanings(index, cue, character)
    bears = bearing(memories, cue, strength)
    adjustment = _adjustment(memories, cue, bears)

    scores = relevance + importance + recency + adjustment
    shortlist = _best_first(scores, np.flatnonzero(allowed), SHORTLIST * limit)
    excerpts = _excerpts_of(index, shortlist, signals.relevance)
    lines_seen = set()
    for row in shortlist.tolist():
        if (line := index.line_of[excerpts[row][0]]) in lines_seen:
            adjustment[row] -= SIBLING_PENALTY
            scores[row] -= SIBLING_PENALTY
        lines_seen.add(line)

    best = _best_first(scores, shortlist, limit)
    firsts = np.array([excerpts[row][0] for row in best.tolist()], np.intp)
    fits = fitness(evidence_for(firsts, unscaled[best], unscaled[allowed], signals, index, cue), cue)
    if cue.proposes >= LIKELY_PROPOSAL:
        fits[is_beside_the_point(memories[best], cue, strength[best])] = 0
    parts = np.array([*(part[best] for part in (scores, relevance, importance, recency, adjustment, strength)), fits])
    return [
        Ranked(
            int(memories["id"][row]),
            score,
            Explanation(*why),
            bool(bears[row]),
            int(index.excerpts["id"][excerpts[row][0]]),
            [index.sources[index.line_of[excerpt]].decode() or None for excerpt in excerpts[row]],
        )
        for row, (score, *why) in zip(best.tolist(), parts.astype(float).round(3).T.tolist(), strict=True)
    ]


def _allowed(
    memories: np.ndarray, cue: Cue, relevance: np.ndarray, strength: np.ndarray, *, public: bool
) -> np.ndarray:
    status = memories["status"]
    usable = memories["speaker"] == SPEAKERS.index(Speaker.NARRATOR) if public else np.ones(len(status), bool)
    needed = STRONG_QUESTION if cue.is_question else STRONG_CUE
    # An answer need not be like its question, so long as something is: "three times a week".
    has_found_subject = cue.is_question and strength.max(where=usable, initial=0) >= STRONG_CUE
    is_near_best = relevance >= relevance.max(where=usable, initial=0) - FADED_MARGIN
    cued = ((strength >= needed) | has_found_subject) & is_near_best
    return usable & ((status == ACTIVE) | ((status == FADED) & cued) | ((status == OUTDATED) & cue.looks_back))


def _leanings(index: Index, cue: Cue, character: Character) -> tuple[np.ndarray, np.ndarray]:
    """Each memory's importance and recency, as this character weighs them."""
    for_importance, for_recency = PROFILES[Character.Profile(character.profile)]
    leaning = VAGUE_LEANING if cue.gist.intent == Intent.VAGUE else 1
    importance = index.memories["importance"].astype(np.float32)
    age = len(index.play_days) - np.searchsorted(index.play_days, index.memories["touched_on"], side="right")
    timeless = (importance - TIMELESS_FROM) / (MOST_IMPORTANT - TIMELESS_FROM)
    recency = np.maximum(np.exp2(age / -RECENCY_HALF_LIFE, dtype=np.float32), timeless)
    return (
        leaning * for_importance * character.importance_weight / MOST_IMPORTANT * importance,
        leaning * for_recency * character.recency_weight * recency,
    )


def _adjustment(memories: np.ndarray, cue: Cue, bears: np.ndarray) -> np.ndarray:
    adjustment = BEARING_BONUS * bears - FADED_PENALTY * (memories["status"] == FADED)
    if cue.asks_former:
        adjustment += FORMER_BONUS * (memories["status"] == OUTDATED)
    if cue.gist.intent == Intent.VAGUE:
        adjustment += VAGUE_DEED_BONUS * (memories["deed"] >= 0)
    return adjustment


def _best_of(index: Index, by_excerpt: np.ndarray) -> np.ndarray:
    best = np.full(len(index.memories), -np.inf, np.float32)
    np.maximum.at(best, index.memory_of, by_excerpt.astype(np.float32, copy=False))
    return best


def _best_first(scores: np.ndarray, rows: np.ndarray, most: int) -> np.ndarray:
    """The newer wins a tie."""
    if len(rows) > most:
        rows = rows[np.argpartition(-scores[rows], most)[:most]]
    return rows[np.lexsort((-rows, -scores[rows]))]


def _excerpts_of(index: Index, rows: np.ndarray, matches: np.ndarray) -> dict[int, list[int]]:
    """Each of these memories' excerpts, best match first."""
    wanted = np.zeros(len(index.memories), bool)
    wanted[rows] = True
    own = np.flatnonzero(wanted[index.memory_of])
    own = own[np.argsort(-matches[own], kind="stable")]
    excerpts: dict[int, list[int]] = {row: [] for row in rows.tolist()}
    for excerpt, row in zip(own.tolist(), index.memory_of[own].tolist(), strict=True):
        excerpts[row].append(excerpt)
    return excerpts


def _share_with_successors(memories: np.ndarray, *signals: np.ndarray, backwards: bool) -> None:
    """Whatever finds an outdated fact finds the one that now holds, a little better. Or the other way about."""
    old = heirs = np.flatnonzero(memories["replaced_by"])
    for _ in range(len(old)):
        successors = memories["replaced_by"][heirs]
        if not successors.any():
            break
        heirs = np.where(successors, np.searchsorted(memories["id"], successors), heirs)
    giving, taking = (heirs, old) if backwards else (old, heirs)
    for signal in signals if len(old) else ():
        np.maximum.at(signal, taking, signal[giving] + 0.01)
