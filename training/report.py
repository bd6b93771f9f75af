"""How the trained models, as they run in the product, judge examples that they have not seen."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from language.embedder import default_embedder
from language.judge.glance import glance
from language.judge.heads import Relation, Standing, pair_side
from language.judge.lines import judge_lines
from language.judge.model import Model
from language.judge.pairs import relate
from language.judge.statements import statements
from language.labels import HOSTILE_DEEDS, Deed, Intent
from training.examples import Examples, PairExample
from training.rows import clause_of

Tally = dict[str, list[float]]


def gist_report(examples: Examples, weights: Path) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    vectors = default_embedder().embed([example.text for example in examples.intents])
    for example, vector in zip(examples.intents, vectors, strict=True):
        found = glance(example.text, vector, weights)
        seen["intent"].append(found.intent == example.intent)
        idle = example.intent is Intent.SMALL_TALK
        seen["small_talk_found" if idle else "taken_for_small_talk"].append(found.small_talk >= 0.5)
        if example.topics:
            seen["gist_topic"].append(max(found.topics, key=found.topics.__getitem__) in example.topics)
    return _means(seen)


def reader_report(examples: Examples, weights: Path) -> dict[str, float]:
    model = Model(weights)
    return _line_report(examples, model) | _pair_report(examples.pairs, model)


def _line_report(examples: Examples, model: Model) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    high, rest = [], []
    texts = [example.line.text for example in examples.lines]
    before = [example.before.text if example.before else "" for example in examples.lines]
    for example, line in zip(examples.lines, judge_lines(texts, before, model), strict=True):
        labels, verdict = example.labels, line.whole
        assert labels
        own = [s for s in statements(line) if s.confidence >= 0.5 and s.standing in (Standing.HOLDS, Standing.UNSURE)]
        hits = [(s, mark) for s in own for mark in example.line.own if s.start < mark.end and s.end > mark.start]
        seen["fact_recall"] += [bool(hits)] if example.line.own else []
        seen["fact_precision"] += [bool(hits)] if own else []
        seen["slot"] += [statement.slot == mark.slot for statement, mark in hits]
        seen["value"] += [statement.value in mark.value or mark.value in statement.value for statement, mark in hits]
        seen["act"].append(max(verdict.acts, key=verdict.acts.__getitem__) == labels.act)
        seen[f"bond_{_direction(labels.deed)}"].append(_direction(verdict.deed) == _direction(labels.deed))
        seen["feeling"].append(verdict.feeling == labels.feeling)
        seen["topic"] += [bool(set(verdict.topics) & set(labels.topics))] if labels.topics else []
        seen["importance_error"].append(abs(verdict.importance - labels.importance))
        (high if labels.importance >= 7 else rest).append(verdict.importance)
    return _means(seen) | {"importance_auc": float(np.greater.outer(high, rest).mean())}


def _pair_report(pairs: list[PairExample], model: Model) -> dict[str, float]:
    sides = []
    for pair, later in zip(pairs, judge_lines([pair.later.text for pair in pairs], model=model), strict=True):
        fact = pair.earlier.marks[0]
        news = max(statements(later), key=lambda statement: statement.confidence, default=None)
        ended = bool(news and news.standing is Standing.ENDED)
        later_side = pair_side(later.text, news.slot if news else None, ended=ended)
        sides.append((pair_side(clause_of(pair.earlier, fact), fact.slot), later_side))
    seen: Tally = defaultdict(list)
    for pair, chances in zip(pairs, relate(sides, model), strict=True):
        found = max(chances, key=chances.__getitem__)
        seen["replaced" if pair.relation is Relation.REPLACES else "wrongly_replaced"].append(
            found is Relation.REPLACES
        )
        seen["repeated" if pair.relation is Relation.SAME else "wrongly_repeated"].append(found is Relation.SAME)
    return _means(seen)


def _direction(deed: Deed | None) -> str:
    return "none" if deed is None else "down" if deed in HOSTILE_DEEDS else "up"


def _means(seen: Tally) -> dict[str, float]:
    return {name: fmean(values) for name, values in sorted(seen.items()) if values}
