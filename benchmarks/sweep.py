"""How a sweep's time grows: with the changed bonds, with the idle ones, and with the size of one bond.

python -m benchmarks.sweep [--idle 100000] [--changed 1000]
"""

import argparse

from benchmarks.scratch import django_at, scratch_home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle", type=int, default=100_000)
    parser.add_argument("--changed", type=int, default=1_000)
    options = parser.parse_args()
    with scratch_home() as home, django_at(home):
        from benchmarks.sweep_timing import time_sizes, time_sweeps

        time_sizes((600, 6_000))
        time_sweeps(home, idle=options.idle, changed=options.changed)


if __name__ == "__main__":
    main()
