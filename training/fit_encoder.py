"""Tune an encoder and its heads on the lines and pairs."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from language.embedder.checkpoints import GRANITE, XLM_ROBERTA, Checkpoint
from language.judge import heads
from language.judge.heads import COLUMNS
from training.encoder import Encoder
from training.examples import Examples, Labels
from training.rows import IGNORED, Row, Rows

HEADS_LEARNING_RATE = 5e-3
WARM_UP = 0.06
# Two labellers would often differ by a point of importance.
IMPORTANCE_SPREAD = 0.7
# The share of tokens hidden, so that no judgement rests on one word.
HIDDEN_TOKENS = 0.04
MASK_TOKEN = 250_001


@dataclass(frozen=True)
class Recipe:
    checkpoint: Checkpoint
    layers: int
    rank: int
    learning_rate: float
    batch_tokens: int
    passes: int
    # Whether it also learns from turns of several sentences.
    long_turns: bool


RECIPES = {
    "quick": Recipe(GRANITE, layers=6, rank=48, learning_rate=2e-3, batch_tokens=768, passes=8, long_turns=True),
    "careful": Recipe(
        XLM_ROBERTA, layers=8, rank=24, learning_rate=8e-4, batch_tokens=1024, passes=5, long_turns=False
    ),
}


def fit_encoder(examples: Examples, target: Path, chance: random.Random, recipe: Recipe) -> None:
    encoder = Encoder(recipe.checkpoint, layers=recipe.layers, rank=recipe.rank, outputs=heads.WIDTH)
    rows, passes = Rows(examples, chance, long_turns=recipe.long_turns), recipe.passes
    rates = recipe.learning_rate, HEADS_LEARNING_RATE
    groups = [{"params": encoder.tuned.parameters()}, {"params": encoder.heads.parameters()}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    for done in range(passes):
        batches, total = list(_batches(rows.one_pass(), recipe.batch_tokens, chance)), 0.0
        for step, batch in enumerate(batches):
            progress = (done + (step + 1) / len(batches)) / passes
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            loss = _loss(encoder, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(encoder.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
        print(f"pass {done + 1} of {passes}: loss {total / len(batches):.3f}", flush=True)
    save_file(encoder.weights(), target)


def _batches(rows: list[Row], tokens: int, chance: random.Random) -> Iterator[list[Row]]:
    """Rows of like length go together, to waste little on padding."""
    batches: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row.ids) * chance.uniform(0.93, 1.07)):
        if (len(batches[-1]) + 1) * len(row.ids) > tokens:
            batches.append([])
        batches[-1].append(row)
    return iter(chance.sample(batches, len(batches)))


def _loss(encoder: Encoder, batch: list[Row]) -> Tensor:
    """Summed over rows, so that a row counts the same in a batch of short ones and of long ones."""
    longest = max(len(row.ids) for row in batch)

    def padded(name: str) -> Tensor:
        return torch.tensor([getattr(row, name) + [IGNORED] * (longest - len(row.ids)) for row in batch])

    ids, values = padded("ids"), padded("values")
    hidden = (torch.rand(ids.shape) < HIDDEN_TOKENS) & (ids > 3) & (torch.rand(len(ids), 1) < 0.5)
    outputs = encoder(ids.clamp(min=0).masked_fill(hidden, MASK_TOKEN), ids != IGNORED)
    tokens, valued = outputs.flatten(0, 1), values != IGNORED
    loss = 0.2 * _choice(tokens, "standing", padded("standings").flatten())
    loss += 0.12 * _choice(tokens, "slot", padded("slots").flatten())
    loss += 0.12 * _flags(outputs[valued], "value", values[valued][:, None].float())
    real = (ids != IGNORED)[..., None]
    means = (outputs * real).sum(dim=1) / real.sum(dim=1)
    loss += 1.5 * _choice(means, "relation", torch.tensor([row.relation for row in batch]))
    if stretches := [(number, *stretch) for number, row in enumerate(batch) for stretch in row.stretches]:
        numbers, starts, ends, examples = zip(*stretches, strict=True)
        at = torch.arange(longest)
        outside = (at < torch.tensor(starts)[:, None]) | (at >= torch.tensor(ends)[:, None])
        owned = outputs[list(numbers)]
        focus = owned[..., COLUMNS["focus"].start].masked_fill(outside, -1e4).softmax(dim=1)
        pooled = (focus[..., None] * owned).sum(dim=1)
        if known := [at for at, example in enumerate(examples) if example.ends is not None]:
            loss += 0.5 * _flags(pooled[known], "ends", torch.tensor([[float(examples[at].ends)] for at in known]))
        if known := [at for at, example in enumerate(examples) if example.labels]:
            labels = [examples[at].labels for at in known]
            topics = torch.tensor([[float(topic in label.topics) for topic in heads.TOPICS] for label in labels])
            loss += judgement_loss(pooled[known], labels) + 0.3 * _flags(pooled[known], "topic", topics)
    return loss / 32


def judgement_loss(outputs: Tensor, labels: list[Labels]) -> Tensor:
    distance = torch.arange(11) - torch.tensor([label.importance for label in labels])[:, None]
    return (
        _choice(outputs, "act", torch.tensor([heads.ACTS.index(label.act) for label in labels]))
        + _choice(outputs, "importance", (-((distance / IMPORTANCE_SPREAD) ** 2) / 2).softmax(dim=1))
        + 1.2 * _choice(outputs, "deed", torch.tensor([heads.DEEDS.index(label.deed) for label in labels]))
        + 0.4 * _choice(outputs, "feeling", torch.tensor([heads.FEELINGS.index(label.feeling) for label in labels]))
    )


def _choice(outputs: Tensor, head: str, targets: Tensor) -> Tensor:
    return functional.cross_entropy(outputs[:, COLUMNS[head]], targets, reduction="sum", label_smoothing=0.02)


def _flags(outputs: Tensor, head: str, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(outputs[:, COLUMNS[head]], targets, reduction="sum")
