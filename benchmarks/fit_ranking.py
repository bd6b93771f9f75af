"""Fit the weights in memories/recall/signals.py on conversations that have gone through the real pipeline.

python -m benchmarks.fit_ranking FILE...

It prints recall on held-out conversations, then the weights fitted on all. It works in a scratch home.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from benchmarks.conversations import Conversation, load
from benchmarks.scratch import django_at, scratch_home

# Each question is fitted on this many of its best excerpts.
CANDIDATES = 200
# Pulls the weights toward zero, so that a signal that few questions have cannot grow large.
RIDGE = 0.3
# Set by hand, for play that the labelled sets lack. A game's lines change subject faster than a chat's, so a line's
# own words must outweigh its neighbours'; and "did you like my gift?" asks for the player's words despite its "you".
FIXED = {"words": 0.7, "implied_speaker": 1.0}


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


def examples_of(source: str, chat: Conversation) -> list[Example]:
    from characters.editing import save_character
    from characters.models import Game
    from language.embedder import Embeddings, get_embedder
    from memories.bonds import find_bond, save_player
    from memories.recall.cue import read_surface, understand
    from memories.recall.index import index_of
    from memories.recall.ranking import PROFILES
    from memories.recall.signals import WEIGHTS, meaning_signals, surface_signals
    from memories.remember import read_bond
    from memories.turns import NewTurn, local_time, post_turns

    game, _ = Game.objects.get_or_create(name="benchmark")
    save_character(game, chat.id, name=chat.character, language=chat.language)
    save_player(game, chat.id, name=chat.player)
    turns = [NewTurn(**turn | {"at": datetime.fromisoformat(turn["at"])}) for turn in chat.turns]
    read_bond(post_turns(find_bond(game, chat.id, chat.id), turns).pk)

    bond = find_bond(game, chat.id, chat.id)
    index, names = index_of(bond), dict(bond.turns.values_list("pk", "external_id"))
    cited = np.array([names[key] for key in index.excerpts["line"].tolist()])
    offset = PROFILES[bond.character.profile][0] * index.memories["importance"][index.memory_of] / 10
    examples = []
    for question in chat.questions:
        surface = read_surface(bond, question.text, at=local_time(bond, chat.asked_at), day=None)
        cue = understand(bond, surface, [], Embeddings(get_embedder()))
        found = surface_signals(index, cue), meaning_signals(index, cue)
        best = np.argsort(-sum(part.relevance(index) for part in found))[:CANDIDATES]
        rows = best[np.unique(index.line_of[best], return_index=True)[1]]
        columns = {name: values[rows] for part in found for name, values in part.of_excerpts.items()}
        places = index.layout.of_excerpt[rows]
        columns |= {name: values[places] for part in found for name, values in part.of_lines.items()}
        signals = np.column_stack([columns.get(name, np.zeros(len(rows))) for name in WEIGHTS if name not in FIXED])
        fixed = offset[rows] + sum(weight * columns.get(name, 0) for name, weight in FIXED.items())
        evidence = np.isin(cited[rows], question.evidence) / len(question.evidence)
        examples.append(Example(source, chat.id, signals, fixed, evidence))
    return examples


def fit(examples: list[Example]) -> np.ndarray:
    """Newton's method on a softmax loss. A small set counts for more than its size, but less than a large one."""
    sizes = Counter(example.source for example in examples)
    size = examples[0].signals.shape[1]
    weights = np.zeros(size)
    for step in (0.3, 0.3, 0.5, 1, 1, 1, 1):
        gradient, curvature = RIDGE * weights, RIDGE * np.eye(size)
        for example in examples:
            x, wanted = example.signals, example.evidence * (max(sizes.values()) / sizes[example.source]) ** 0.3
            scores = x @ weights + example.offset
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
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
        report([example for path in files for chat in load(path) for example in examples_of(path.stem, chat)])


if __name__ == "__main__":
    main()
