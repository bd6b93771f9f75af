"""Fit the small networks: `gist`, `pain`, and the third opinions on lines and on pairs."""

import random
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from language.clauses import sentences
from language.embedder import Embeddings
from language.judge import heads
from language.judge.glance import COLUMNS, INTENTS, KINDS, TELLERS
from language.judge.network import BUCKETS, grams
from language.judge.pain import pain_inputs
from language.judge.pairs import pair_inputs
from language.judge.subjects import listed
from language.labels import Act, Feeling, Intent, Topic
from language.vectors import Vectors
from training.examples import AskExample, Examples, Labels, LineExample, unmark
from training.fit_encoder import judgement_loss
from training.pairs import Pairs
from training.reframe import Reframer

BATCH = 128
# For the dense layers, and for the hashed features.
LEARNING_RATES = [4e-3, 2.5e-2]
# Unit vectors have small entries, which would learn slowly.
VECTOR_SCALE = 8
# Lines outnumber the intents, and show only two of them.
LINE_WEIGHT = 0.12
ASK_WEIGHT, ASK_REPEATS = 0.5, 2
PAIN_REPEATS = 2
REFRAMED = 0.15
PAIR_VARIATIONS = 3
_TELLING = (Act.FACT, Act.EVENT)


class Network(nn.Module):
    """As `language.judge.network` runs it."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.hidden, self.out = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)
        self.direct = nn.Linear(inputs, outputs, bias=False)
        self.features = nn.EmbeddingBag(BUCKETS, outputs, mode="sum", _weight=torch.zeros(BUCKETS, outputs))

    def forward(self, vectors: Tensor, features: list[list[int]]) -> Tensor:
        vectors = functional.dropout(vectors * VECTOR_SCALE, 0.2)
        hidden = functional.dropout(self.hidden(vectors).relu(), 0.4)
        flat = torch.tensor([bucket for line in features for bucket in line])
        offsets = torch.tensor([0, *accumulate(map(len, features[:-1]))])
        summed = self.features(flat, offsets, functional.dropout(torch.ones(len(flat)), 0.4))
        return self.out(hidden) + self.direct(vectors) + summed / torch.tensor([[len(f) ** 0.5] for f in features])

    def fit(
        self, vectors: Vectors, features: Sequence[list[int]], loss: Callable[[Tensor, Tensor], Tensor], passes: int
    ) -> None:
        """`loss` takes a batch's outputs and the numbers of its examples."""
        dense = [value for name, value in self.named_parameters() if name != "features.weight"]
        groups = [{"params": dense}, {"params": [self.features.weight]}]
        optimizer = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
        steps = passes * -(-len(features) // BATCH)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATES, total_steps=steps, pct_start=0.1)
        for _ in range(passes):
            for batch in torch.randperm(len(features)).split(BATCH):
                outputs = self(torch.from_numpy(vectors)[batch], [features[number] for number in batch])
                loss(outputs, batch).backward()
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()

    def save(self, path: Path) -> None:
        tensors = {name: value.detach().half() for name, value in self.named_parameters()}
        for name in ("hidden.weight", "direct.weight"):
            tensors[name] *= VECTOR_SCALE
        table = self.features.weight.detach()
        tensors["features.scale"] = table.abs().amax(dim=0).clamp(min=1e-6) / 127
        tensors["features.weight"] = (table / tensors["features.scale"]).round().to(torch.int8)
        save_file(tensors, path)


class _GistRow(NamedTuple):
    """None is for what its file does not label."""

    text: str
    intent: Intent
    weight: float
    topics: tuple[Topic, ...] | None = None
    ask: AskExample | None = None


def fit_gist(examples: Examples, embeddings: Embeddings, target: Path) -> None:
    rows = [_GistRow(example.text, example.intent, 1.0, example.topics) for example in examples.intents]
    rows += [_GistRow(example.text, example.intent, ASK_WEIGHT, ask=example) for example in examples.asks] * ASK_REPEATS
    rows += [
        _GistRow(e.line.text, *_intent_of(e), e.labels.topics) for e in examples.lines if e.labels and not e.before
    ]
    rows += [_GistRow(word, Intent.OTHER, 0.0, topics) for word, topics in _topic_words().items()]
    intents = torch.tensor([INTENTS.index(row.intent) for row in rows])
    tellers = torch.tensor([TELLERS.index(row.ask.teller if row.ask else None) for row in rows])
    kinds = torch.tensor([[float(bool(row.ask) and kind in row.ask.kinds) for kind in KINDS] for row in rows])
    topics = torch.tensor([[float(topic in (row.topics or ())) for topic in heads.TOPICS] for row in rows])
    weights = torch.tensor([[4 * row.weight, bool(row.ask), 2 * bool(row.ask), row.topics is not None] for row in rows])

    def loss(outputs: Tensor, batch: Tensor) -> Tensor:
        def choice(head: str, targets: Tensor) -> Tensor:
            return functional.cross_entropy(outputs[:, COLUMNS[head]], targets[batch], reduction="none")

        def flags(head: str, targets: Tensor) -> Tensor:
            logits = outputs[:, COLUMNS[head]]
            return functional.binary_cross_entropy_with_logits(logits, targets[batch], reduction="none").sum(dim=1)

        losses = choice("intent", intents), choice("teller", tellers), flags("kind", kinds), flags("topic", topics)
        return (torch.stack(losses, dim=1) * weights[batch]).sum(dim=1).mean()

    texts = [row.text for row in rows]
    net = Network(embeddings.embedder.dimensions, 256, COLUMNS["topic"].stop)
    net.fit(embeddings.of(texts), list(map(grams, texts)), loss, passes=12)
    net.save(target)


def fit_line(examples: Examples, embeddings: Embeddings, target: Path, chance: random.Random) -> None:
    reframer = Reframer(examples.lines, chance)
    lines = [example for example in examples.lines if not example.before or len(example.line.text.encode()) > 20]
    lines += [reframer.line() for _ in range(int(REFRAMED * len(lines)))]
    idle = Labels(Act.CHAT, 0, None, None, ())
    lines += [LineExample(unmark(e.text), idle) for e in examples.intents if e.intent is Intent.SMALL_TALK]
    texts, labels = zip(*((example.line.text, example.labels) for example in lines if example.labels), strict=True)

    def loss(outputs: Tensor, batch: Tensor) -> Tensor:
        return judgement_loss(outputs, [labels[number] for number in batch]) / BATCH

    net = Network(embeddings.embedder.dimensions, 384, heads.NETWORK_WIDTH)
    net.fit(embeddings.of(texts), list(map(grams, texts)), loss, passes=9)
    net.save(target)


def fit_pair(examples: Examples, embeddings: Embeddings, target: Path, chance: random.Random) -> None:
    pairs = Pairs(examples, chance)
    rows = [row for _ in range(PAIR_VARIATIONS) for row in pairs.one_pass()]
    embeddings.of([side.words for _, *sides in rows for side in sides])
    vectors, features = zip(*(pair_inputs(fact, later, embeddings) for _, fact, later in rows), strict=True)
    targets = torch.tensor([heads.RELATIONS.index(relation) for relation, _, _ in rows])
    net = Network(len(vectors[0]), 96, len(heads.RELATIONS))
    net.fit(np.array(vectors), features, lambda out, batch: functional.cross_entropy(out, targets[batch]), passes=4)
    net.save(target)


def fit_pain(examples: Examples, embeddings: Embeddings, target: Path) -> None:
    rows = [(example.text, example.hurts, 1.0) for example in examples.pains] * PAIN_REPEATS
    rows += [(e.line.text, *_pain_of(e.labels)) for e in examples.lines if e.labels and not e.before]
    texts, hurts, weights = zip(*(row for row in rows if row[2]), strict=True)
    parts = [[text[start:end] for start, end in sentences(text)] or [text] for text in texts]
    embeddings.of([part for own in parts for part in own])
    vectors, features = zip(*(pain_inputs(own, embeddings) for own in parts), strict=True)
    targets, worth = torch.tensor(hurts).float(), torch.tensor(weights)

    def loss(outputs: Tensor, batch: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(outputs[:, 0], targets[batch], worth[batch])

    net = Network(embeddings.embedder.dimensions, 96, 1)
    net.fit(np.array(vectors), features, loss, passes=5)
    net.save(target)


def _pain_of(labels: Labels) -> tuple[bool, float]:
    """With the weight that it deserves. A line's labels leave other grave things in doubt."""
    if labels.feeling is Feeling.GRIEF:
        return True, 1.0
    is_grave = labels.importance >= 6 and labels.feeling not in (Feeling.JOY, Feeling.PRIDE, Feeling.LOVE)
    return False, 0.0 if is_grave and (labels.feeling or Topic.DEATH in labels.topics) else 3 * LINE_WEIGHT


def _topic_words() -> dict[str, tuple[Topic, ...]]:
    subjects = [subject for subject in listed().values() if subject.topics]
    return {word: subject.topics[:1] for subject in subjects for word in (subject.name, *subject.cues)}


def _intent_of(example: LineExample) -> tuple[Intent, float]:
    """With the weight that it deserves. Telling one's own news is "other"; filler with no subject is small talk."""
    assert example.labels
    if example.labels.act == Act.CHAT and not example.labels.topics and len(example.line.text.encode()) < 25:
        return Intent.SMALL_TALK, 3 * LINE_WEIGHT
    return Intent.OTHER, LINE_WEIGHT if example.labels.act in _TELLING and not example.labels.deed else 0.0
