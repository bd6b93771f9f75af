"""Train the built-in reader and report on the held-out examples: python -m training.train"""

import argparse
import json
import random
from pathlib import Path

import torch

from language.embedder import Embeddings, default_embedder
from language.judge.model import WEIGHTS, Models
from training import examples
from training.fit_encoder import fit_encoder
from training.fit_networks import fit_gist, fit_line, fit_pair
from training.report import report

PARTS = ("gist", "line", "pair", "encoder")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", nargs="*", choices=PARTS, default=PARTS, help="what to train; with none, only report")
    parser.add_argument("--into", type=Path, default=WEIGHTS, help="the folder for the weights")
    parser.add_argument("--passes", type=int, default=9, help="of the encoder over the examples")
    parser.add_argument("--runs", type=int, default=2, help="of the encoder, which are averaged")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    options.into.mkdir(parents=True, exist_ok=True)

    everything, models, embeddings = examples.load(), Models(options.into), Embeddings(default_embedder())
    taught = everything.part(held_out=False)
    fits = {
        "gist": lambda target, _: fit_gist(taught, embeddings, target),
        "line": lambda target, chance: fit_line(taught, embeddings, target, chance),
        "pair": lambda target, chance: fit_pair(taught, embeddings, target, chance),
        "encoder": lambda target, chance: fit_encoder(taught, target, chance, passes=options.passes, runs=options.runs),
    }
    for part in options.fit:
        torch.manual_seed(options.seed)
        fits[part](models.path(part), random.Random(options.seed))
    figures = report(everything.part(held_out=True), embeddings, models)
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=1))


if __name__ == "__main__":
    main()
