"""Train the built-in reader and report on the held-out examples: python -m training.train"""

import argparse
import json
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from language.embedder import Embeddings, default_embedder
from language.judge.model import WEIGHTS, Models
from training import examples
from training.fit_cues import fit_cues
from training.fit_encoder import RECIPES, fit_encoder
from training.fit_networks import fit_gist, fit_line, fit_pain, fit_pair
from training.report import report

PARTS = ("gist", "line", "pair", "pain", "cue", *RECIPES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", nargs="*", choices=PARTS, default=PARTS, help="what to train; with none, only report")
    parser.add_argument("--into", type=Path, default=WEIGHTS, help="the folder for the weights")
    parser.add_argument("--passes", type=int, help="of an encoder over the examples")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    options.into.mkdir(parents=True, exist_ok=True)

    everything, models, embeddings = examples.load(), Models(options.into), Embeddings(default_embedder())
    taught = everything.part(held_out=False)
    fits: dict[str, Callable[[Path, random.Random], None]] = {
        "gist": lambda target, _: fit_gist(taught, embeddings, target),
        "line": lambda target, chance: fit_line(taught, embeddings, target, chance),
        "pair": lambda target, chance: fit_pair(taught, embeddings, target, chance),
        "pain": lambda target, _: fit_pain(taught, embeddings, target),
        "cue": lambda target, chance: fit_cues(taught, embeddings, target, chance),
    }
    for name, recipe in RECIPES.items():
        fits[name] = partial(fit_encoder, taught, recipe=replace(recipe, passes=options.passes or recipe.passes))
    for part in options.fit:
        torch.manual_seed(options.seed)
        fits[part](models.path(part), random.Random(options.seed))
    figures = report(everything.part(held_out=True), embeddings, models)
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=1))


if __name__ == "__main__":
    main()
