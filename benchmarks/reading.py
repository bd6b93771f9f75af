"""How well the reader judges labelled lines and changes of fact, through HTTP. Each is said to a new bond.

python -m benchmarks.reading [FOLDER]

The default folder's lines are model-written and model-labelled. Nothing is trained or tuned on them: keep it so.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.scratch import Server, scratch_home, server_at

CHARACTERS = {"zh": "青禾", "en": "Wren"}
FIRST_DAY = datetime(2026, 4, 6, 12)
# Halfway, so that the relationship can move either way.
START = {"trust": 50, "affinity": 50}

_FIRST_PERSON = re.compile(r"(?<!自)我|\b(?:i|im|me|my)\b", re.IGNORECASE)
_QUOTATION = re.compile(r'[“「《"].{0,20}?[”」》"]')
_players = count()

# The name of a figure, and whether one example counts towards it.
Marks = Iterator[tuple[str, float]]


@dataclass
class Talk:
    server: Server
    path: str

    @classmethod
    def new(cls, server: Server, language: str) -> "Talk":
        return cls(server, f"/characters/{language}/players/{next(_players)}")

    def call(self, method: str, route: str, body: Any = None) -> Any:
        return self.server.call(method, self.path + route, body)

    def say(self, text: str, *, speaker: str = "player", day: int = 0) -> str:
        turn = {"speaker": speaker, "text": text, "at": (FIRST_DAY + timedelta(day)).isoformat()}
        return self.call("POST", "/turns", {"turns": [turn], "wait": True})["ids"][0]

    def memories(self) -> list[dict[str, Any]]:
        return self.call("GET", "/memories")["results"]


def facts_among(memories: list[dict[str, Any]], status: str = "active") -> list[dict[str, Any]]:
    return [m for m in memories if (m["kind"], m["about"], m["status"]) == ("fact", "player", status)]


def mark_line(talk: Talk, line: dict[str, Any]) -> Marks:
    talk.call("PATCH", "/relationship", START)
    if line["before"]:
        talk.say(line["before"], speaker="character")
    turn, memories = talk.say(line["text"]), talk.memories()
    told = " ".join(fact["text"] for fact in facts_among(memories)).lower()
    right = any(word.lower() in told for word in line["fact"] or ())
    if line["fact"]:
        yield "fact_recall", right
    if told:
        yield "fact_precision", right
    own = [memory for memory in memories if turn in memory["sources"]]
    yield from (("retold", not _FIRST_PERSON.search(_QUOTATION.sub("", memory["text"]))) for memory in own)
    yield "great" if line["weight"] == "high" else "lesser", max((m["importance"] for m in own), default=0)
    standing = talk.call("GET", "/relationship")
    moved = sum(standing[name] - start for name, start in START.items())
    yield f"bond_{line['bond']}", line["bond"] == ("up" if moved > 0 else "down" if moved < 0 else "none")


def mark_update(talk: Talk, pair: dict[str, str]) -> Marks:
    talk.say(pair["old"])
    known = {fact["id"] for fact in facts_among(talk.memories())}
    talk.say(pair["new"], day=30)
    talk.call("POST", "/consolidate", {})
    memories = talk.memories()
    outdated = any(fact["id"] in known for fact in facts_among(memories, "outdated"))
    yield "replaced" if pair["expect"] == "replaces" else "wrongly_replaced", outdated
    if pair["expect"] == "same":
        yield "not_duplicated", 0 < len(facts_among(memories)) <= len(known)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).with_name("unseen"))
    folder, marks = parser.parse_args().folder, defaultdict(list)
    with scratch_home() as home, server_at(home) as server:
        for language, name in CHARACTERS.items():
            server.call("PUT", f"/characters/{language}", {"name": name, "language": language})
        for file, mark in (("lines.jsonl", mark_line), ("updates.jsonl", mark_update)):
            for example in map(json.loads, (folder / file).read_text("utf-8").splitlines()):
                for name, value in mark(Talk.new(server, example["language"]), example):
                    marks[name].append(value)
    ahead = np.sign(np.subtract.outer(marks.pop("great"), marks.pop("lesser")))
    for name, values in sorted(marks.items()):
        print(f"{name}: {fmean(values):.3f} of {len(values)}")
    print(f"importance_auc: {(ahead.mean() + 1) / 2:.3f}")


if __name__ == "__main__":
    main()
