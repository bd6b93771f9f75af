"""How the trained models, as they run in the product, judge examples that they have not seen."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from language.clauses import sentences
from language.embedder import Embeddings
from language.judge import gist, touches_topics, toward_answers
from language.judge.glance import KINDS
from language.judge.heads import Relation, Standing
from language.judge.lines import judge_carefully
from language.judge.model import Models
from language.judge.pain import pain
from language.judge.pairs import Side, relate
from language.judge.statements import statements
from language.labels import HOSTILE_DEEDS, Deed, Intent, Topic
from training.examples import FOLDER, Examples
from training.pairs import fact_side

PRIVATE_TOPICS = (Topic.HEALTH, Topic.MENTAL, Topic.FAMILY, Topic.ROMANCE, Topic.WORK, Topic.MONEY, Topic.RELIGION)

Tally = dict[str, list[float]]


def report(examples: Examples, embeddings: Embeddings, models: Models) -> dict[str, float]:
    parts = (_gist_report, _line_report, _pair_report, _pain_report, _cue_report, _blocking_report)
    return {name: figure for part in parts for name, figure in part(examples, embeddings, models).items()}


def _gist_report(examples: Examples, embeddings: Embeddings, models: Models) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    for example in examples.intents:
        found = gist(example.text, embeddings, models)
        seen["intent"].append(found.intent == example.intent)
        idle = example.intent is Intent.SMALL_TALK
        seen["small_talk_found" if idle else "taken_for_small_talk"].append(found.small_talk >= 0.5)
        if example.topics:
            seen["gist_topic"].append(max(found.topics, key=found.topics.__getitem__) in example.topics)
    for ask in examples.asks:
        found = gist(ask.text, embeddings, models)
        seen["intent"].append(found.intent == ask.intent)
        seen["follow_up_found" if ask.intent is Intent.FOLLOW_UP else "taken_for_follow_up"].append(
            found.intent is Intent.FOLLOW_UP
        )
        seen["teller"].append(max(found.tellers, key=found.tellers.__getitem__) == ask.teller)
        seen["kind_sought"] += [KINDS[found.kinds.argmax()] in ask.kinds] if ask.kinds else []
    return _means(seen)


def _line_report(examples: Examples, embeddings: Embeddings, models: Models) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    high, rest = [], []
    texts = [example.line.text for example in examples.lines]
    before = [example.before.text if example.before else "" for example in examples.lines]
    for example, line in zip(examples.lines, judge_carefully(texts, before, embeddings, models), strict=True):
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


def _pair_report(examples: Examples, embeddings: Embeddings, models: Models) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    lines = judge_carefully([pair.later.text for pair in examples.pairs], (), embeddings, models)
    for pair, line in zip(examples.pairs, lines, strict=True):
        later = Side(line.text)
        for news in statements(line):
            if news.slot and news.confidence >= 0.5:
                later = Side(line.text, news.slot, news.value, news.standing is Standing.ENDED)
        (chances,) = relate([fact_side(pair.earlier)], later, embeddings, careful=True, models=models)
        found = max(chances, key=chances.__getitem__)
        for relation, name in ((Relation.REPLACES, "replaced"), (Relation.SAME, "repeated")):
            seen[name if pair.relation is relation else f"wrongly_{name}"].append(found is relation)
    return _means(seen)


def _pain_report(examples: Examples, embeddings: Embeddings, models: Models) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    for hurts, text in examples.pains:
        chance = pain([text[start:end] for start, end in sentences(text)], embeddings, models)
        seen["pain_found" if hurts else "taken_for_pain"].append(chance >= 0.5)
    return _means(seen)


def _cue_report(examples: Examples, embeddings: Embeddings, models: Models) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    for life in examples.cues:
        memories, cues = embeddings.of([row.memory for row in life]), embeddings.of([row.cue for row in life])
        for name, vectors in (("cue_unturned", cues), ("cue", toward_answers(cues, embeddings.embedder, models))):
            seen[name] += ((vectors @ memories.T).argmax(axis=1) == np.arange(len(life))).tolist()
    return _means(seen)


def _blocking_report(examples: Examples, embeddings: Embeddings, models: Models) -> dict[str, float]:
    seen: Tally = defaultdict(list)
    touching = defaultdict(list)
    for row in (FOLDER / "blocked.txt").read_text("utf-8").splitlines():
        subject, text = row.split("|")
        touching[subject].append(text)
    for number, (subject, texts) in enumerate(touching.items()):
        chances = gist(subject, embeddings, models).topics
        near = {topic for topic, chance in chances.items() if chance >= min(0.1, max(chances.values()))}
        sample = examples.lines[number % 20 :: 20]
        others = [example.line.text for example in sample if example.labels and not near & set(example.labels.topics)]
        caught = touches_topics([*texts, *others], [subject], embeddings, models)
        seen["blocked"] += caught[: len(texts)]
        seen["wrongly_blocked"] += caught[len(texts) :]
    for topic in PRIVATE_TOPICS:
        texts = [example.line.text for example in examples.lines if example.labels and topic in example.labels.topics]
        seen["blocked_by_topic"] += touches_topics(texts, [topic], embeddings, models)
    return _means(seen)


def _direction(deed: Deed | None) -> str:
    return "none" if deed is None else "down" if deed in HOSTILE_DEEDS else "up"


def _means(seen: Tally) -> dict[str, float]:
    return {name: fmean(values) for name, values in sorted(seen.items()) if values}
