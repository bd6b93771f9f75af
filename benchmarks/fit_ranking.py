"""Fit the weights in memories/recall/signals.py on conversations that have gone through the real pipeline.

python -m benchmarks.fit_ranking FILE...

The stories in training/stories join the files. It prints recall on held-out conversations, then the weights fitted
on all. It works in a scratch home.
"""

import argparse
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.conversations import load
from benchmarks.scratch import django_at, scratch_home

if TYPE_CHECKING:
    from benchmarks.replay import Moment

# Each question is fitted on this many of its best excerpts.
CANDIDATES = 200
# Pulls the weights toward zero, so that a signal that few questions have cannot grow large.
RIDGE = 0.3
# Set by hand, for play that the labelled sets lack. A game's lines change subject faster than a chat's, so a line's
# own words must outweigh its neighbours'.
FIXED = {"words": 0.6}
# The training stories are many and short, so each of their probes counts for less than a question.
STORIES, STORY_WORTH = "stories", 0.3


@dataclass(frozen=True)
class Example:
    source: str
    conversation: str
    # Candidate lines by signals, each line by its best excerpt under the present weights.
    signals: np.ndarray
    # The part of the score that is not fitted.
    offset: np.ndarray
    # Each candidate's share of the question's evidence.
    evidence: np.ndarray


def example_of(source: str, conversation: str, moment: "Moment", evidence: Collection[str]) -> Example:
    from memories.recall.ranking import PROFILES
    from memories.recall.signals import WEIGHTS, surface_signals, with_meaning

    index, cue = moment.index, moment.cue
    found = with_meaning(surface_signals(index, cue), index, cue)
    best = np.argsort(-found.relevance)[:CANDIDATES]
    # What has only just been said is no wrong answer, and is never the labelled one.
    best = best[index.lines["at"][index.line_of[best]] < cue.at.timestamp()]
    rows = best[np.unique(index.line_of[best], return_index=True)[1]]
    signals = np.column_stack([found.at(name, rows, index) for name in WEIGHTS if name not in FIXED])
    offset = PROFILES[moment.bond.character.profile][0] * index.memories["importance"][index.memory_of[rows]] / 10
    fixed = offset + sum(weight * found.at(name, rows, index) for name, weight in FIXED.items())
    cited = np.isin(index.sources[index.line_of[rows]], [turn.encode() for turn in evidence])
    return Example(source, conversation, signals, fixed, cited / len(evidence))


def fit(examples: list[Example]) -> np.ndarray:
    """Newton's method on a softmax loss. A small set counts for more than its size, but less than a large one."""
    sizes = Counter(example.source for example in examples if example.source != STORIES)
    worth = {source: (max(sizes.values()) / size) ** 0.3 for source, size in sizes.items()} | {STORIES: STORY_WORTH}
    size = examples[0].signals.shape[1]
    weights = np.zeros(size)
    for step in (0.3, 0.3, 0.5, 1, 1, 1, 1):
        gradient, curvature = RIDGE * weights, RIDGE * np.eye(size)
        for example in examples:
            x, wanted = example.signals, example.evidence * worth[example.source]
            scores = x @ weights + example.offset
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            if example.source == STORIES and wanted.any():  # any one of a probe's turns will do
                wanted = STORY_WORTH * wanted * chances / (wanted @ chances)
            mean = chances @ x
            gradient += wanted.sum() * mean - wanted @ x
            curvature += wanted.sum() * ((x.T * chances) @ x - np.outer(mean, mean))
        weights -= step * np.linalg.solve(curvature, gradient)
    return weights


def report(examples: list[Example]) -> None:
    from memories.recall.signals import WEIGHTS

    conversations = list(dict.fromkeys(example.conversation for example in examples))
    counts = Counter(source for source, _ in {(example.source, example.conversation) for example in examples})
    # A set that is one conversation is halved by its questions.
    halves = [(conversations.index(e.conversation) if counts[e.source] > 1 else n) % 2 for n, e in enumerate(examples)]
    fits = [fit([e for e, half in zip(examples, halves, strict=True) if half != held_out]) for held_out in (0, 1)]
    found: dict[str, list[tuple[float, float]]] = {example.source: [] for example in examples}
    for example, half in zip(examples, halves, strict=True):
        ranked = example.evidence[np.argsort(-(example.signals @ fits[half] + example.offset))]
        found[example.source].append((ranked[:5].sum(), ranked[:10].sum()))
    for source, shares in found.items():
        print(source, "recall@5 {:.3f}, recall@10 {:.3f}".format(*np.mean(shares, axis=0)))
    fitted = iter(fit(examples))
    for name in WEIGHTS:
        print(f'    "{name}": {FIXED.get(name) or next(fitted):.2f},')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    files = parser.parse_args().files
    with scratch_home() as home, django_at(home):
        from benchmarks.replay import probes, questions, training_stories

        examples = [
            example_of(path.stem, chat.id, moment, question.evidence)
            for path in files
            for chat in load(path)
            for question, moment in questions(chat)
        ]
        probed = probes(training_stories())
        report(examples + [example_of(STORIES, name, at, probe.wanted) for name, probe, at in probed if probe.wanted])


if __name__ == "__main__":
    main()
