"""Cheap signals of how well each excerpt answers a cue. Relevance is their weighted sum."""

from dataclasses import dataclass
from datetime import date
from math import hypot, log

import numpy as np

from memories.recall.arrays import Postings, Rows
from memories.recall.cue import Cue, Surface, Terms
from memories.recall.index import Index
from memories.recall.kinds import sought
from memories.recall.layout import over_window, saturated, shifted

# Fitted by benchmarks/fit_ranking.py, and shared by both languages.
WEIGHTS = {
    "meaning": 2.86,
    "meaning_of_long_cue": -0.54,
    "meaning_in_young_bond": 3.77,
    "line_meaning": 2.06,
    "question_meaning": 1.82,
    "nearby_meaning": 4.49,
    "conversation_meaning": 2.27,
    "words": 0.60,
    "words_of_long_cue": -0.29,
    "nearby_words": 0.77,
    "window_words": 0.82,
    "next_words": -0.58,
    "conversation_words": 0.64,
    "followed_words": 3.96,
    "named_speaker": 2.47,
    "wrong_teller": -2.96,
    "kind_sought": 1.43,
    "caution": 2.45,
    "happened_then": 3.06,
    "then_in_young_bond": 1.57,
    "said_then": 1.99,
    "dated_when": 1.38,
    "as_of": 2.93,
    "personal": 0.46,
    "opening": 0.74,
    "asks": -0.36,
}

# A young bond counts as having this many more lines, so that a word in one of its three lines is still rare.
UNSEEN_LINES = 30
# With fewer lines than this, little is alike by chance, so likeness and dates say more.
GROWN_LINES = 300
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
    # The rest are by excerpt. Strength is how well it matches in itself, whatever else the bond holds.
    relevance: np.ndarray
    strength: np.ndarray
    # The share of the cue's terms, by rarity, that it has; and the share that no line of the bond has.
    coverage: np.ndarray
    unknown: float

    def at(self, name: str, excerpts: Rows, index: Index) -> np.ndarray:
        if name in self.of_lines:
            return self.of_lines[name][index.layout.of_excerpt[excerpts]]
        return self.of_excerpts[name][excerpts] if name in self.of_excerpts else np.zeros(len(excerpts), np.float32)


def surface_signals(index: Index, cue: Surface) -> Signals:
    """Those that need no model. The index must have excerpts."""
    excerpts, layout = index.excerpts, index.layout
    line_words, rarity = _line_words(index, cue.terms, _own_places(index, cue))
    held = _held(index.excerpt_terms, cue.terms, rarity.weights, len(excerpts))
    then, coverage = _happened_then(excerpts, cue), held / rarity.total
    of_excerpts = {
        "words": held / rarity.scale,
        "words_of_long_cue": _wordiness(cue) / rarity.scale * held,
        "personal": excerpts["is_personal"],
        "happened_then": then,
    }
    if cue.asks_when:
        of_excerpts["dated_when"] = excerpts["is_dated"]
    if cue.asks_present or cue.asks_former:
        times = index.lines["at"][index.line_of]
        lateness = (times - times.min()) / max(np.ptp(times), 1) - 0.5
        of_excerpts["as_of"] = lateness if cue.asks_present else -lateness
    of_lines = {"opening": layout.opening, "asks": layout.asks} | line_words | _said_then(index, cue)
    if cue.follows and line_words:
        of_lines["followed_words"] = line_words["nearby_words"]
    relevance = _weighed(of_excerpts) + _weighed(of_lines)[layout.of_excerpt]
    strength = WORDS_IN_STRENGTH * coverage + DATE_IN_STRENGTH * then
    return Signals(of_excerpts, of_lines, relevance, strength, coverage, rarity.unknown)


def with_meaning(surface: Signals, index: Index, cue: Cue) -> Signals:
    meaning = index.excerpt_vectors @ cue.vector
    youth = min(max(log(GROWN_LINES / len(index.lines)) / 2, 0), 1)
    wrong_teller = cue.wrong_teller.take(index.traits.speakers)
    of_excerpts = {
        "meaning": meaning,
        "meaning_of_long_cue": _wordiness(cue) * meaning,
        "meaning_in_young_bond": youth * meaning,
        "then_in_young_bond": youth * surface.of_excerpts["happened_then"],
        "kind_sought": np.sqrt(sought(index.traits.kinds, cue.gist) * (1 - wrong_teller)),
        "caution": cue.proposes * index.traits.is_caution,
        **({"named_speaker": 1 - wrong_teller} if cue.named else {"wrong_teller": wrong_teller}),
    }
    of_lines = _line_meaning(index, cue, meaning)
    return Signals(
        surface.of_excerpts | of_excerpts,
        surface.of_lines | of_lines,
        surface.relevance + _weighed(of_excerpts) + _weighed(of_lines)[index.layout.of_excerpt],
        surface.strength + meaning,
        surface.coverage,
        surface.unknown,
    )


def _own_places(index: Index, cue: Surface) -> list[int]:
    """They match because they are the cue, which says nothing for the lines around them."""
    lines = (index.lines["id"] == turn.pk for turn in cue.own_turns)
    return [place for line in lines for place in index.layout.of_line[line].tolist()]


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
    unknown: float


def _line_words(index: Index, terms: Terms, muted: list[int]) -> tuple[dict[str, np.ndarray], _Rarity]:
    layout = index.layout
    rows, columns = index.line_terms.find(terms.ids)
    pairs, repeats = np.unique(columns * layout.size + layout.of_line[rows], return_counts=True)
    columns, places = np.divmod(pairs, layout.size)
    lines_with = np.bincount(columns, minlength=len(terms.ids))
    weights = _idf(lines_with, len(index.lines) + UNSEEN_LINES) * terms.weights
    (kept,) = lines_with.nonzero()
    if len(kept) > MOST_TERMS:
        kept = kept[(-weights[kept]).argsort(kind="stable")[:MOST_TERMS]]
    unknown = float(terms.weights @ (lines_with == 0)) / max(float(terms.weights.sum()), 1e-6)
    rarity = _Rarity(weights, max(float(weights.sum()), 1e-6), max(hypot(*weights[kept].tolist()), 1.0), unknown)
    if not len(kept):
        return {}, rarity

    row_of = np.full(len(terms.ids), len(kept))
    row_of[kept] = np.arange(len(kept))
    counts = np.zeros((len(kept) + 1, layout.size), np.float32)
    counts[row_of[columns], places] = repeats
    counts[:, muted] = 0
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
    if muted := _own_places(index, cue):
        line[muted] = asked[muted] = 0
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
