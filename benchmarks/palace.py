"""Recall through HTTP with a palace of 10,000 entries, beside one of 40, and the time that its import takes.

python -m benchmarks.palace [--entries 10000]
"""

import argparse
import random
from pathlib import Path

from benchmarks.scratch import p50_p95, scratch_home, server_at
from language.terms import content_words

SAMPLES = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=10_000)
    sizes = [40, parser.parse_args().entries]
    labelled = (Path(__file__).parent.parent / "training/intents/zh.txt").read_text("utf-8").splitlines()
    lines = [row.rpartition("|")[2] for row in labelled if row]
    words = sorted({word for line in lines for word in content_words(line) if len(word) > 1})
    dice = random.Random(1)
    with scratch_home() as home, server_at(home) as server:
        for size in sizes:
            entries = [
                {
                    "content": f"我记得第{number}天，{dice.choice(lines)}，{dice.choice(lines)}。",
                    "triggers": dice.sample(words, 4),
                    "weight": 10 if number < 3 else dice.randint(1, 9),
                    "is_secret": number % 10 == 9,
                }
                for number in range(size)
            ]
            _, took = server.timed("POST", f"/characters/{size}/palace/import", entries)
            _, first = server.timed("POST", f"/characters/{size}/players/p/recall", {"text": lines[0]})
            print(f"{size} entries: import {took / 1000:.1f} s, first recall {first:.0f} ms")
        times: dict[int, list[float]] = {size: [] for size in sizes}
        # In turns, so that both meet the same load.
        for line in dice.choices(lines, k=SAMPLES):
            for size in sizes:
                times[size].append(server.timed("POST", f"/characters/{size}/players/p/recall", {"text": line})[1])
    for size in sizes:
        print(f"{size} entries: recall p50 and p95 {p50_p95(times[size])} ms")


if __name__ == "__main__":
    main()
