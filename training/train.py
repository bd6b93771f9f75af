"""Train the built-in reader and report on the held-out examples: python -m training.train"""

import argparse
import json
from pathlib import Path

import torch

from language.judge.heads import WEIGHTS
from training import examples
from training.fit_gist import fit_gist
from training.fit_reader import fit_reader
from training.report import gist_report, reader_report

PARTS = ("gist", "reader")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--fit", nargs="*", choices=PARTS, default=PARTS, help="what to train; name none to only report"
    )
    parser.add_argument("--into", type=Path, default=WEIGHTS, help="the folder for the weights")
    parser.add_argument("--passes", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    options.into.mkdir(parents=True, exist_ok=True)
    gist, reader = (options.into / f"{part}.safetensors" for part in PARTS)

    everything = examples.load()
    taught, held_out = everything.part(held_out=False), everything.part(held_out=True)
    if "gist" in options.fit:
        fit_gist(taught, gist, seed=options.seed)
    if "reader" in options.fit:
        fit_reader(taught, reader, passes=options.passes, seed=options.seed)
    figures = (gist_report(held_out, gist) if gist.exists() else {}) | (
        reader_report(held_out, reader) if reader.exists() else {}
    )
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=1))


if __name__ == "__main__":
    main()
