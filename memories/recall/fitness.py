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
    "share": (1.10, 0.61),
    "log_share": (0.44, 0.22),
    "lead": (0.23, 0.30),
    "coverage": (-1.16, 1.92),
    "closeness": (3.37, 4.21),
    "nearby_words": (0.49, 1.22),
    "kind_sought": (2.22, 1.29),
    "happened_then": (1.23, 1.35),
    "other_date": (-2.22, -0.34),
    "as_of": (2.49, 0.23),
    "same_topic": (0.37, 0.21),
    "has_slot": (0.13, 0.84),
    "former": (0.35, 0.87),
    "unknown_words": (-0.29, -0.31),
    "length": (-0.29, -0.27),
    "follows": (1.33, -0.18),
    "seeks_nothing": (-1.01, -1.06),
    "about_her": (1.13, 1.16),
    "small_talk": (-3.93, -7.09),
    "constant": (-2.00, -3.12),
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
        "other_date": _is_of_another_date(excerpts, signals, index),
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


def _is_of_another_date(excerpts: Rows, signals: Signals, index: Index) -> np.ndarray | float:
    """Something happened on the date asked about, and this is not it."""
    if "said_then" not in signals.of_lines or not signals.of_excerpts["happened_then"].any():
        return 0
    return 1 - np.maximum(*(signals.at(name, excerpts, index) for name in ("happened_then", "said_then")))


def fitness(evidence: np.ndarray, cue: Cue) -> np.ndarray:
    return sigmoid(_WEIGHTS[0 if cue.is_question else 1] @ evidence)
