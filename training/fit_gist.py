"""Fit the small network behind `gist`: intents from the intent files, topics from those and from the lines."""

from itertools import accumulate
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from language.embedder import default_embedder
from language.judge.glance import BUCKETS, INTENTS, OUTPUTS, grams
from language.judge.heads import TOPICS
from language.labels import Act, Intent
from training.examples import Examples, LineExample

HIDDEN = 256
PASSES = 14
BATCH = 128
# Lines outnumber the intents, and show only two of them.
LINE_WEIGHT = 0.12
# Unit vectors have small entries, which would learn slowly.
VECTOR_SCALE = 8
_TELLING = (Act.FACT, Act.EVENT, Act.PLAN)


class Network(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.hidden, self.out = nn.Linear(dimensions, HIDDEN), nn.Linear(HIDDEN, OUTPUTS)
        self.direct = nn.Linear(dimensions, OUTPUTS, bias=False)
        self.grams = nn.EmbeddingBag(BUCKETS, OUTPUTS, mode="sum", _weight=torch.zeros(BUCKETS, OUTPUTS))

    def forward(self, vectors: Tensor, buckets: list[list[int]]) -> Tensor:
        vectors = functional.dropout(vectors * VECTOR_SCALE, 0.2)
        hidden = functional.dropout(self.hidden(vectors).relu(), 0.4)
        flat = torch.tensor([bucket for line in buckets for bucket in line])
        offsets = torch.tensor([0, *accumulate(map(len, buckets[:-1]))])
        summed = self.grams(flat, offsets, functional.dropout(torch.ones(len(flat)), 0.4))
        return self.out(hidden) + self.direct(vectors) + summed / torch.tensor([[len(b) ** 0.5] for b in buckets])

    def save(self, path: Path) -> None:
        tensors = {name: value.detach().half() for name, value in self.named_parameters()}
        for name in ("hidden.weight", "direct.weight"):
            tensors[name] *= VECTOR_SCALE
        tensors["grams.scale"] = self.grams.weight.detach().abs().amax(dim=0).clamp(min=1e-6) / 127
        tensors["grams.weight"] = (self.grams.weight.detach() / tensors["grams.scale"]).round().to(torch.int8)
        save_file(tensors, path)


def fit_gist(examples: Examples, target: Path, *, seed: int) -> None:
    torch.manual_seed(seed)
    rows = [(example.text, example.intent, 1.0, example.topics) for example in examples.intents]
    rows += [
        (example.line.text, *_intent_of(example), example.labels.topics)
        for example in examples.lines
        if example.labels and not example.before
    ]
    texts, intents, weights, topics = zip(*rows, strict=True)
    vectors, buckets = torch.from_numpy(default_embedder().embed(texts)), [grams(text) for text in texts]
    intent_targets, intent_weights = torch.tensor(list(map(INTENTS.index, intents))), torch.tensor(weights)
    topic_targets = torch.tensor([[float(topic in named) for topic in TOPICS] for named in topics])

    net = Network(vectors.shape[1])
    dense = [value for name, value in net.named_parameters() if name != "grams.weight"]
    groups = [{"params": dense}, {"params": [net.grams.weight]}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    steps = PASSES * -(-len(texts) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, [4e-3, 1.5e-2], total_steps=steps, pct_start=0.1)
    for _ in range(PASSES):
        for batch in torch.randperm(len(texts)).split(BATCH):
            logits = net(vectors[batch], [buckets[number] for number in batch])
            intent_loss = functional.cross_entropy(logits[:, : len(INTENTS)], intent_targets[batch], reduction="none")
            topic_loss = functional.binary_cross_entropy_with_logits(logits[:, len(INTENTS) :], topic_targets[batch])
            (4 * (intent_loss * intent_weights[batch]).mean() + len(TOPICS) * topic_loss).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    net.save(target)


def _intent_of(example: LineExample) -> tuple[Intent, float]:
    """With the weight that it deserves. Telling one's own news is "other"; filler with no subject is small talk."""
    assert example.labels
    if example.labels.act == Act.CHAT and not example.labels.topics and len(example.line.text.encode()) < 25:
        return Intent.SMALL_TALK, 3 * LINE_WEIGHT
    return Intent.OTHER, LINE_WEIGHT if example.labels.act in _TELLING and not example.labels.deed else 0.0
