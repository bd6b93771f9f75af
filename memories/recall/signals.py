"""Cheap signals of how well each excerpt answers a cue. Relevance is their weighted sum."""

from dataclasses import dataclass
from datetime import date
from math import hypot, log

import numpy as np

from memories.models import Speaker
from memories.recall.arrays import Postings
from memories.recall.cue import Cue, Surface, Terms
from memories.recall.index import Index
from memories.recall.layout import over_window, saturated, shifted
from memories.recall.loading import SPEAKERS

# Fitted by benchmarks/fit_ranking.py, and shared by both languages.
WEIGHTS = {
    "meaning": 2.37,
    "words": 0.70,
    "meaning_of_long_cue": 0.55,
    "words_of_long_cue": -0.37,
    "personal": 0.40,
    "dated_when": 1.42,
    "happened_then": 2.84,
    "line_meaning": 1.94,
    "question_meaning": 1.73,
    "nearby_meaning": 4.97,
    "nearby_words": 0.83,
    "window_words": 0.76,
    "next_words": -0.48,
    "conversation_meaning": 1.29,
    "conversation_words": 1.07,
    "named_speaker": 2.56,
    "implied_speaker": 1.00,
    "said_then": 1.28,
    "opening": 0.85,
    "asks": -0.34,
}

# A young bond counts as having this many more lines, so that a word in one of its three lines is still rare.
UNSEEN_LINES = 30
MOST_TERMS = 32
# A cue with more terms than this is a speech, whose drift says more than its single words.
USUAL_TERMS = 8
# How much a word counts for a line when it stands this many lines before it (or, if negative, after).
NEARBY = {1: 0.8, 2: 0.64, 3: 0.5, -1: 0.7, -2: 0.5}
# Things are told in the days after they happen, and announced shortly before.
DAYS_AFTER, DAYS_BEFORE = 7, 2
EPOCH = date(1970, 1, 1).toordinal()
# Strength is meaning, plus this much for holding all of the cue's words, and for falling on the date asked about.
WORDS_IN_STRENGTH, DATE_IN_STRENGTH = 0.5, 0.3


@dataclass(frozen=True)
class Signals:
    of_excerpts: dict[str, np.ndarray]
    # By place in the index's layout.
    of_lines: dict[str, np.ndarray]
    # How well each excerpt matches in itself, whatever else the bond holds.
    strength: np.ndarray

    def relevance(self, index: Index) -> np.ndarray:
        return _weighed(self.of_excerpts) + _weighed(self.of_lines)[index.layout.of_excerpt]


@dataclass(frozen=True)
class Match:
    """Some signals, summed, for each excerpt."""

    relevance: np.ndarray
    strength: np.ndarray


def match_surface(index: Index, surface: Surface) -> Match | None:
    """None if the bond has nothing to match."""
    if not len(index.excerpts):
        return None
    signals = surface_signals(index, surface)
    return Match(signals.relevance(index), signals.strength)


def add_meaning(surface: Match, index: Index, cue: Cue) -> Match:
    signals = meaning_signals(index, cue)
    return Match(surface.relevance + signals.relevance(index), surface.strength + signals.strength)


def surface_signals(index: Index, cue: Surface) -> Signals:
    excerpts, layout = index.excerpts, index.layout
    line_words, rarity = _line_words(index, cue.terms)
    held = _held(index.excerpt_terms, cue.terms, rarity.weights, len(excerpts))
    then = _happened_then(excerpts, cue)
    of_excerpts = {
        "words": held / rarity.scale,
        "words_of_long_cue": _wordiness(cue) / rarity.scale * held,
        "personal": excerpts["is_personal"],
        "happened_then": then,
    }
    if cue.asks_when:
        of_excerpts["dated_when"] = excerpts["is_dated"]
    of_lines = {"opening": layout.opening, "asks": layout.asks} | line_words | _said_then(index, cue)
    return Signals(of_excerpts, of_lines, WORDS_IN_STRENGTH * held / rarity.total + DATE_IN_STRENGTH * then)


def meaning_signals(index: Index, cue: Cue) -> Signals:
    meaning = index.excerpt_vectors @ cue.vector
    of_excerpts = {"meaning": meaning, "meaning_of_long_cue": _wordiness(cue) * meaning}
    return Signals(of_excerpts, _line_meaning(index, cue, meaning) | _speaker(index, cue), meaning)


def _wordiness(cue: Surface) -> float:
    return log(max(len(cue.terms.ids) / USUAL_TERMS, 1))


def _weighed(signals: dict[str, np.ndarray]) -> np.ndarray:
    return np.array([WEIGHTS[name] for name in signals], np.float32) @ np.array(list(signals.values()), np.float32)


@dataclass(frozen=True)
class _Rarity:
    # Each of the cue's terms' inverse document frequency, times its own weight.
    weights: np.ndarray
    # Of all the terms; and the length of those that the bond has, which puts long and short cues on one scale.
    total: float
    scale: float


def _line_words(index: Index, terms: Terms) -> tuple[dict[str, np.ndarray], _Rarity]:
    layout = index.layout
    rows, columns = index.line_terms.find(terms.ids)
    pairs, repeats = np.unique(columns * layout.size + layout.of_line[rows], return_counts=True)
    columns, places = np.divmod(pairs, layout.size)
    lines_with = np.bincount(columns, minlength=len(terms.ids))
    weights = _idf(lines_with, len(index.lines) + UNSEEN_LINES) * terms.weights
    (kept,) = lines_with.nonzero()
    if len(kept) > MOST_TERMS:
        kept = kept[(-weights[kept]).argsort(kind="stable")[:MOST_TERMS]]
    rarity = _Rarity(weights, max(float(weights.sum()), 1e-6), max(hypot(*weights[kept].tolist()), 1.0))
    if not len(kept):
        return {}, rarity

    row_of = np.full(len(terms.ids), len(kept))
    row_of[kept] = np.arange(len(kept))
    counts = np.zeros((len(kept) + 1, layout.size), np.float32)
    counts[row_of[columns], places] = repeats
    counts, share = counts[:-1], weights[kept] / rarity.scale

    own = share @ saturated(counts, layout.line_damping)
    by_conversation = np.add.reduceat(counts, layout.starts, axis=1)
    conversation_idf = _idf((by_conversation > 0).sum(axis=1), len(layout.starts)) * terms.weights[kept]
    conversations = conversation_idf @ saturated(by_conversation, layout.conversation_damping)
    return {
        "next_words": _from(own, -1),
        "window_words": share @ saturated(over_window(counts), layout.window_damping),
        "nearby_words": share @ _nearby(np.minimum(counts, 1), NEARBY),
        "conversation_words": (conversations / max(conversations.max(), 1.0))[layout.conversation],
    }, rarity


def _line_meaning(index: Index, cue: Cue, meaning: np.ndarray) -> dict[str, np.ndarray]:
    layout = index.layout
    line = np.bincount(layout.of_excerpt, meaning * index.shares, layout.size).astype(np.float32)
    asked = np.zeros(layout.size, np.float32)
    if len(layout.of_question):
        asked[layout.of_question] = np.maximum(index.question_vectors @ cue.vector, 0)
    best = np.maximum(line, asked)
    return {
        "line_meaning": line,
        "question_meaning": _from(asked, 1),
        "nearby_meaning": _nearby(best, dict.fromkeys(NEARBY, 1.0)),
        "conversation_meaning": np.maximum.reduceat(best, layout.starts)[layout.conversation],
    }


def _held(postings: Postings, terms: Terms, weights: np.ndarray, size: int) -> np.ndarray:
    """The summed weight of the cue's terms that each row has."""
    rows, columns = postings.find(terms.ids)
    pairs = columns * size + rows
    pairs.sort()
    columns, rows = np.divmod(pairs, size)
    counted = weights[columns]
    counted[1:] *= pairs[1:] != pairs[:-1]
    return np.bincount(rows, counted, size).astype(np.float32)


def _happened_then(excerpts: np.ndarray, cue: Surface) -> np.ndarray:
    then = np.isin(excerpts["day"], cue.game_days) if cue.game_days else np.zeros(len(excerpts), bool)
    for period in cue.periods:
        then |= (excerpts["occurred_on"] >= period.first.toordinal()) & (
            excerpts["occurred_on"] <= period.last.toordinal()
        )
    return then


def _said_then(index: Index, cue: Surface) -> dict[str, np.ndarray]:
    if not cue.periods and not cue.game_days:
        return {}
    offset = cue.at.utcoffset()
    dates = (index.lines["at"] + (offset.total_seconds() if offset else 0)) // 86_400 + EPOCH
    spans = [(dates, period.first.toordinal(), period.last.toordinal()) for period in cue.periods]
    spans += [(index.lines["day"].astype(float), day, day) for day in cue.game_days]
    away = np.min(
        [np.maximum((said - last) / DAYS_AFTER, (first - said) / DAYS_BEFORE) for said, first, last in spans], 0
    )
    return {"said_then": index.layout.spread(np.exp(-np.clip(away, 0, 20)))}


def _speaker(index: Index, cue: Cue) -> dict[str, np.ndarray]:
    if cue.whose is None:
        return {}
    # The narrator may tell of either.
    other = Speaker.CHARACTER if cue.whose == Speaker.PLAYER else Speaker.PLAYER
    fits = index.lines["speaker"] != SPEAKERS.index(other)
    return {"named_speaker" if cue.names_whose else "implied_speaker": index.layout.spread(fits)}


def _idf(having: np.ndarray, among: int) -> np.ndarray:
    return np.log1p((among - having + 0.5) / (having + 0.5)).astype(np.float32)


def _from(values: np.ndarray, back: int) -> np.ndarray:
    """For each place, the value that many lines earlier. The layout's gaps keep conversations apart."""
    moved = np.zeros(len(values), np.float32)
    here, there = shifted(back)
    moved[here] = values[there]
    return moved


def _nearby(values: np.ndarray, shares: dict[int, float]) -> np.ndarray:
    best = values.copy()
    for back, share in shares.items():
        here, there = shifted(back)
        np.maximum(best[..., here], share * values[..., there], out=best[..., here])
    return best
