"""Fit the weights in memories/recall/fitness.py on training/stories. Run it after any change to the ranking.

python -m benchmarks.fit_saying
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from unittest.mock import patch

import numpy as np

from benchmarks.scratch import django_at, scratch_home
from benchmarks.stories import Probe, Story

if TYPE_CHECKING:
    from benchmarks.replay import Moment

RIDGE = 0.3
# A probe that wants silence has many memories to get wrong, but only one chance to teach it.
SILENCE_WORTH = 2.0
# Each story is also told with only this many of its turns, as on a first day of play.
BEGINNINGS = (1, 4)
# Of the probes that such a story can no longer answer, this many are kept, to want silence.
UNANSWERED = 3


@dataclass(frozen=True)
class Example:
    is_question: bool
    # By ranked memory.
    evidence: np.ndarray
    wanted: np.ndarray
    worth: float


def beginnings(story: Story, chance: random.Random) -> Iterator[Story]:
    plain = [probe for probe in story.probes if not probe.before]
    for size in BEGINNINGS:
        kept = set(chance.sample(sorted({turn for probe in plain for turn in probe.wanted}), size))
        answered = [probe for probe in plain if probe.wanted & kept]
        others = [replace(probe, wanted=set()) for probe in plain if not probe.wanted & kept]
        turns = [turn for turn in story.turns if turn["id"] in kept]
        yield replace(
            story, name=f"{story.name}-{size}", turns=turns, probes=answered + chance.sample(others, UNANSWERED)
        )


def example_of(probe: Probe, moment: "Moment") -> Example:
    from memories.recall import DEFAULT_LIMIT, ranking
    from memories.recall.signals import surface_signals

    index, cue, character = moment.index, moment.cue, moment.bond.character
    with patch.object(ranking, "fitness", wraps=ranking.fitness) as fitness:
        ranked = ranking.rank(index, cue, surface_signals(index, cue), character, limit=DEFAULT_LIMIT, public=False)
    # What has only just been said is no wrong answer, and is never the labelled one.
    older = [row for row, item in enumerate(ranked) if str(item.sources[0]).isdecimal()]
    wanted = np.array([bool(probe.wanted.intersection(ranked[row].sources)) for row in older], float)
    return Example(cue.is_question, fitness.call_args.args[0].T[older], wanted, 1 if probe.wanted else SILENCE_WORTH)


def fit(examples: list[Example]) -> np.ndarray:
    """Newton's method on a logistic loss."""
    x, wanted = np.concatenate([e.evidence for e in examples]), np.concatenate([e.wanted for e in examples])
    worth = np.concatenate([np.full(len(e.wanted), e.worth) for e in examples])
    weights = np.zeros(x.shape[1])
    for _ in range(10):
        chances = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * worth * chances * (1 - chances)) @ x + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (worth * (chances - wanted)) + RIDGE * weights)
    return weights


def report(probed: list[tuple[Probe, "Moment"]]) -> None:
    from memories.recall.fitness import WEIGHTS

    # Rules decide the painful and the vague.
    judged = [(probe, at) for probe, at in probed if probe.kind not in ("painful", "vague") and len(at.index.excerpts)]
    examples = [example_of(*pair) for pair in judged]
    asked, unasked = (fit([e for e in examples if e.is_question is asks]) for asks in (True, False))
    for name, one, other in zip(WEIGHTS, asked, unasked, strict=True):
        print(f'    "{name}": ({one:.2f}, {other:.2f}),')


def main() -> None:
    chance = random.Random(1)
    with scratch_home() as home, django_at(home):
        from benchmarks.replay import probes, training_stories

        stories = training_stories()
        stories += [short for story in stories for short in beginnings(story, chance)]
        report([(probe, moment) for _, probe, moment in probes(stories)])


if __name__ == "__main__":
    main()
