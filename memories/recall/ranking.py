"""Ranking a bond's memories by relevance, importance and recency."""

from dataclasses import dataclass

import numpy as np

from characters.models import Character
from language.labels import Intent
from memories.models import Speaker
from memories.recall.bearing import LIKELY_PROPOSAL, bearing, is_beside_the_point
from memories.recall.cue import Cue
from memories.recall.fitness import evidence_for, fitness
from memories.recall.index import Index
from memories.recall.loading import SPEAKERS
from memories.recall.signals import Signals, with_meaning

# Importance and recency each run from 0 to 1. These weights put them on the scale of relevance.
PROFILES = {Character.Profile.COMPANION: (1.5, 0.2), Character.Profile.CASUAL: (0.5, 1.5)}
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
    signals = with_meaning(surface, index, cue)
    matching, strength = (_by_memory(index, cue, signal) for signal in (signals.relevance, signals.strength))
    (allowed,) = _allowed(index, cue, matching, strength, public=public).nonzero()
    bears = bearing(index, cue, strength)
    relevance = character.relevance_weight * matching
    importance, recency = _leanings(index, cue, character)
    adjustment = _adjustment(index, cue, bears)

    scores = relevance + importance + recency + adjustment
    shortlist = _best_first(scores, allowed, SHORTLIST * limit)
    excerpts = _excerpts_of(index, shortlist, signals.relevance)
    lines_seen = set()
    for row in shortlist.tolist():
        if (line := index.line_of[excerpts[row][0]]) in lines_seen:
            adjustment[row] -= SIBLING_PENALTY
            scores[row] -= SIBLING_PENALTY
        lines_seen.add(line)

    best = _best_first(scores, np.sort(shortlist), limit)
    memories, firsts = index.memories.take(best), np.array([excerpts[row][0] for row in best.tolist()], np.intp)
    fits = fitness(evidence_for(memories, firsts, matching[best], matching[allowed], signals, index, cue), cue)
    if cue.proposes >= LIKELY_PROPOSAL:
        fits[is_beside_the_point(memories, cue, strength[best])] = 0
    parts = [*(part[best] for part in (scores, relevance, importance, recency, adjustment, strength)), fits]
    keys = zip(best.tolist(), memories["id"].tolist(), index.excerpts["id"][firsts].tolist(), strict=True)
    return [
        Ranked(key, score, Explanation(*why), bool(bears[row]), first, index.sources_of(excerpts[row]))
        for (row, key, first), (score, *why) in zip(keys, np.array(parts, float).round(3).T.tolist(), strict=True)
    ]


def _allowed(index: Index, cue: Cue, relevance: np.ndarray, strength: np.ndarray, *, public: bool) -> np.ndarray:
    traits = index.traits
    usable = index.memories["speaker"] == SPEAKERS.index(Speaker.NARRATOR) if public else np.True_
    cued = relevance >= relevance.max(where=usable, initial=0) - FADED_MARGIN
    # An answer need not be like its question, so long as something is: "three times a week".
    if not (cue.is_question and strength.max(where=usable, initial=0) >= STRONG_CUE):
        cued &= strength >= (STRONG_QUESTION if cue.is_question else STRONG_CUE)
    return usable & (traits.is_active | (traits.is_faded & cued) | (traits.is_outdated & cue.looks_back))


def _leanings(index: Index, cue: Cue, character: Character) -> tuple[np.ndarray, np.ndarray]:
    """Each memory's importance and recency, as this character weighs them."""
    for_importance, for_recency = PROFILES[Character.Profile(character.profile)]
    leaning = VAGUE_LEANING if cue.gist.intent == Intent.VAGUE else 1
    return (
        leaning * for_importance * character.importance_weight * index.traits.importance,
        leaning * for_recency * character.recency_weight * index.traits.recency,
    )


def _adjustment(index: Index, cue: Cue, bears: np.ndarray) -> np.ndarray:
    adjustment = BEARING_BONUS * bears - FADED_PENALTY * index.traits.is_faded
    if cue.asks_former:
        adjustment += FORMER_BONUS * index.traits.is_outdated
    if cue.gist.intent == Intent.VAGUE:
        adjustment += VAGUE_DEED_BONUS * (index.memories["deed"] >= 0)
    return adjustment


def _by_memory(index: Index, cue: Cue, by_excerpt: np.ndarray) -> np.ndarray:
    """As its best excerpt. Whatever finds an outdated fact finds its heir a little better, or the other way about."""
    best = np.full(len(index.memories), -np.inf, np.float32)
    np.maximum.at(best, index.memory_of, by_excerpt.astype(np.float32, copy=False))
    if len(replaced := index.traits.replaced):
        giving, taking = (index.traits.heirs, replaced) if cue.asks_former else (replaced, index.traits.heirs)
        np.maximum.at(best, taking, best[giving] + 0.01)
    return best


def _best_first(scores: np.ndarray, rows: np.ndarray, most: int) -> np.ndarray:
    """The rows come in order, so the newer wins a tie."""
    own = scores[rows]
    if len(rows) > most:
        (high,) = (own >= np.partition(own, -most)[-most]).nonzero()
        rows, own = rows[high], own[high]
    return rows[own.argsort(kind="stable")[::-1][:most]]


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
