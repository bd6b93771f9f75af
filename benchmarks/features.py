"""Time every feature through the interface that its users call, at the usual size and at ten times that.

python -m benchmarks.features FILE [--sizes 600 6000]

FILE gives the talk that fills the bonds: see conversations.py. Chat and the sweep have benchmarks of their own.
"""

import argparse
from pathlib import Path

from benchmarks.conversations import load
from benchmarks.scratch import django_at, scratch_home, server_at


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[600, 6000], help="memories in the bond")
    options = parser.parse_args()
    with scratch_home() as home, django_at(home), server_at(home) as server:
        from benchmarks.feature_timing import Bench

        columns = [Bench(server, load(options.file), size).run() for size in options.sizes]
    print("| ms, median |", " | ".join(f"{size:,}" for size in options.sizes), "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{column[name]:.1f}" for column in columns), "|")


if __name__ == "__main__":
    main()
