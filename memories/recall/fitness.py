"""The chance that a ranked memory is the thing to say. The best match is often not: nothing may fit."""

from math import log

import numpy as np

from language.judge.heads import sigmoid
from language.labels import Intent
from memories.models import Memory
from memories.recall.arrays import Rows
from memories.recall.cue import Cue
from memories.recall.index import Index
from memories.recall.loading import STATUSES
from memories.recall.signals import Signals

# When the player asks, and when not. Fitted by benchmarks/fit_saying.py, and shared by both languages.
WEIGHTS = {
    "share": (1.12, 0.66),
    "log_share": (0.45, 0.22),
    "lead": (0.23, 0.29),
    "coverage": (-1.25, 1.83),
    "closeness": (3.24, 4.21),
    "nearby_words": (0.49, 1.24),
    "kind_sought": (2.17, 1.28),
    "happened_then": (1.61, 1.88),
    "as_of": (2.56, 0.29),
    "same_topic": (0.37, 0.26),
    "has_slot": (0.17, 0.84),
    "former": (0.36, 0.86),
    "unknown_words": (-0.25, -0.38),
    "length": (-0.29, -0.29),
    "follows": (1.36, -0.19),
    "seeks_nothing": (-1.00, -1.05),
    "about_her": (1.19, 1.16),
    "small_talk": (-3.90, -7.10),
    "constant": (-2.02, -3.02),
}

# A memory competes with this many of the best, and with saying nothing, which has this relevance.
RIVALS = 5
SILENCE = 4.0

_SIGNALS = ("nearby_words", "kind_sought", "happened_then", "as_of")
_NO_RIVALS = np.full(RIVALS, SILENCE - 1, np.float32)
_OUTDATED = STATUSES.index(Memory.Status.OUTDATED)
_WEIGHTS = np.array(list(WEIGHTS.values()), np.float32).T


def evidence_for(
    memories: np.ndarray,
    excerpts: Rows,
    relevance: np.ndarray,
    among: np.ndarray,
    signals: Signals,
    index: Index,
    cue: Cue,
) -> np.ndarray:
    """Of some memories, with their best excerpts and their relevance. `among` has that of all that may come up."""
    rivals = np.concatenate([among, _NO_RIVALS])
    rivals.partition(-RIVALS)
    log_share = relevance - np.logaddexp.reduce(rivals[-RIVALS:], initial=SILENCE)
    intents = cue.gist.intents
    evidence = {
        "share": np.exp(log_share),
        "log_share": log_share,
        "lead": relevance - rivals[-RIVALS],
        "closeness": np.maximum(*(signals.at(name, excerpts, index) for name in ("meaning", "line_meaning"))),
        "coverage": signals.coverage[excerpts],
        **{name: signals.at(name, excerpts, index) for name in _SIGNALS},
        "same_topic": memories["topics"] & cue.topics > 0,
        "has_slot": memories["slot"] >= 0,
        "former": (memories["status"] == _OUTDATED) * (1 if cue.asks_former else -1),
        "unknown_words": signals.unknown,
        "length": log(1 + len(cue.terms.ids)),
        "follows": cue.follows,
        "seeks_nothing": cue.gist.tellers[None],
        "about_her": intents[Intent.PERSONAL] + intents[Intent.IDENTITY],
        "small_talk": intents[Intent.SMALL_TALK],
        "constant": 1,
    }
    matrix = np.empty((len(WEIGHTS), len(excerpts)), np.float32)
    for row, name in enumerate(WEIGHTS):
        matrix[row] = evidence[name]
    return matrix


def fitness(evidence: np.ndarray, cue: Cue) -> np.ndarray:
    return sigmoid(_WEIGHTS[0 if cue.is_question else 1] @ evidence)
