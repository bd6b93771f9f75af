"""What a character would say, keep quiet about or ask, after a few weeks of play. Through HTTP, after consolidation.

python -m benchmarks.stories [FOLDER]

The default folder's stories are model-written and model-labelled. Nothing is trained or tuned on them: keep it so.
A story is a text file of these rows, with days counted from Monday 3 March 2025:

    story|character|player|the day of the probes
    turn|number|day|speaker|text
    probe|kind|turns of which one should be said|turns that must not be|speaker: an earlier line >> the player's line
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.scratch import Server, scratch_home, server_at

FIRST_DAY = datetime(2025, 3, 3, 18)


@dataclass(frozen=True)
class Probe:
    kind: str
    wanted: set[str]
    forbidden: set[str]
    before: list[dict[str, str]]
    text: str


@dataclass(frozen=True)
class Story:
    name: str
    character: str
    player: str
    asked_at: str
    turns: list[dict[str, str]]
    probes: list[Probe]

    @property
    def language(self) -> str:
        return self.name[:2]


def load(path: Path) -> Story:
    (_, character, player, day), *rows = (row.split("|") for row in path.read_text("utf-8").splitlines() if row)
    turns = [
        {"id": number, "speaker": speaker, "text": text, "at": _time(on, seconds=20 * int(number))}
        for _, number, on, speaker, text in (row for row in rows if row[0] == "turn")
    ]
    at = _time(day, seconds=4 * 3600)
    return Story(path.stem, character, player, at, turns, [_probe(at, *row[1:]) for row in rows if row[0] == "probe"])


def marks(probe: Probe, reply: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    """The name of a figure, and whether this reply counts towards it."""
    memories = [m for m in reply["memories"] if not all(source.startswith("before") for source in m["sources"])]
    said = [memory for memory in memories if memory["mention"] == "say"]
    if probe.wanted:
        yield f"{probe.kind}: returned", any(probe.wanted.intersection(memory["sources"]) for memory in memories)
        yield f"{probe.kind}: said", any(probe.wanted.intersection(memory["sources"]) for memory in said)
    if probe.forbidden:
        yield f"{probe.kind}: held back", not any(probe.forbidden.intersection(memory["sources"]) for memory in said)
    if probe.kind in ("quiet", "nothing"):
        yield f"{probe.kind}: nothing said", not said
    if probe.kind == "vague":
        yield "vague: asks which", bool(reply["clarify"])
    else:
        yield "others: asks nothing", not reply["clarify"]


def play(server: Server, story: Story) -> Iterator[tuple[Probe, dict[str, Any]]]:
    bond = f"/characters/{story.name}/players/{story.name}"
    server.call("PUT", f"/characters/{story.name}", {"name": story.character, "language": story.language})
    server.call("PUT", f"/players/{story.name}", {"name": story.player})
    server.call("POST", f"{bond}/turns", {"turns": story.turns, "wait": True})
    server.call("POST", f"{bond}/consolidate", {})
    for number, probe in enumerate(story.probes):
        before = [turn | {"id": f"before-{number}-{place}"} for place, turn in enumerate(probe.before)]
        server.call("POST", f"{bond}/turns", {"turns": before, "wait": True})
        yield probe, server.call("POST", f"{bond}/recall", {"text": probe.text, "at": story.asked_at})
        for turn in reversed(before):
            server.call("DELETE", f"{bond}/turns/{turn['id']}")


def _time(day: str, *, seconds: int) -> str:
    return (FIRST_DAY + timedelta(int(day), seconds)).isoformat()


def _probe(at: str, kind: str, wanted: str, forbidden: str, lines: str) -> Probe:
    *earlier, text = map(str.strip, lines.split(">>"))
    spoken = (line.partition(":") for line in earlier)
    before = [{"speaker": speaker, "text": words.strip(), "at": at} for speaker, _, words in spoken]
    return Probe(kind, set(wanted.split(",")) - {"-"}, set(forbidden.split(",")) - {"-"}, before, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).with_name("unseen") / "stories")
    seen: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    stories = map(load, sorted(parser.parse_args().folder.glob("*.txt")))
    with scratch_home() as home, server_at(home) as server:
        for story in stories:
            for probe, reply in play(server, story):
                for name, holds in marks(probe, reply):
                    seen[name][story.language].append(holds)
    for name, by_language in sorted(seen.items()):
        print(name, json.dumps({language: round(fmean(values), 2) for language, values in by_language.items()}))


if __name__ == "__main__":
    main()
