"""Fit the matrix that turns a cue's vector toward its memory's."""

import random
from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from language.embedder import Embeddings
from language.script import language_of
from training.examples import Examples

STEPS = 1200
LEARNING_RATE = 1.5e-3
# Lives in a batch. All their other memories are a cue's wrong answers.
LIVES = 8
TEMPERATURE = 0.06
# Keeps the turn small. With a fifth of this, it does worse on real talk than no turn at all.
RIDGE = 0.01


def fit_cues(examples: Examples, embeddings: Embeddings, target: Path, chance: random.Random) -> None:
    # By language, then life: rows by a memory and its two cues by dimensions.
    lives: dict[str, list[Tensor]] = defaultdict(list)
    for life in examples.cues:
        vectors = embeddings.of([text for row in life for text in row])
        lives[language_of(life[0].memory)].append(torch.from_numpy(vectors).unflatten(0, (len(life), -1)))
    turn = torch.zeros(embeddings.embedder.dimensions, embeddings.embedder.dimensions, requires_grad=True)
    optimizer = torch.optim.Adam([turn])
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / STEPS)
        rows = torch.cat(chance.sample(chance.choice(list(lives.values())), LIVES))
        memories, cues = rows[:, 0], rows[:, 1:].flatten(0, 1)
        scores = functional.normalize(cues + cues @ turn) @ memories.T / TEMPERATURE
        right = torch.arange(len(rows)).repeat_interleave(2)
        (functional.cross_entropy(scores, right) + RIDGE * turn.square().sum()).backward()
        optimizer.step()
        optimizer.zero_grad()
    save_file({"turn": turn.detach().half()}, target)
