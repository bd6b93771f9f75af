"""Evidence recall and speed through HTTP, on default settings with no LLM, and optionally mem0's in the same run.

python -m benchmarks.recall locomo10.json [--mem0 PYTHON] [--mem0-model NAME]
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from urllib.parse import urlencode

from benchmarks.conversations import Conversation, Question, load, share_found
from benchmarks.scratch import Server, p50_p95, scratch_home, server_at
from config.postgres.cluster import DATABASE, USER, Cluster
from language.embedder import DEFAULT_MODEL

BATCH = 200
LIVE_QUESTIONS = 40


@dataclass
class Results:
    answers: list[tuple[Question, list[str]]] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    turns: int = 0
    reading_seconds: float = 0

    def figures(self) -> dict[str, object]:
        return {
            "questions": len(self.answers),
            **{f"recall@{k}": round(fmean(share_found(*answer, k) for answer in self.answers), 3) for k in (5, 10)},
            "recall_ms (p50, p95)": p50_p95(self.times),
            "turns_per_s": round(self.turns / self.reading_seconds, 1),
        }


@dataclass
class JideResults(Results):
    """A new turn is read before each timed recall."""

    posts: list[float] = field(default_factory=list)
    faded: list[bool] = field(default_factory=list)
    active: int = 0

    def figures(self) -> dict[str, object]:
        return super().figures() | {
            "post_ms (p50, p95)": p50_p95(self.posts),
            "active_per_turn": round(self.active / self.turns, 3),
            "faded_in_replies": round(fmean(self.faded), 3),
        }


def play(server: Server, chat: Conversation, results: JideResults) -> None:
    bond = f"/characters/{chat.id}/players/{chat.id}"
    server.call("PUT", f"/characters/{chat.id}", {"name": chat.character, "language": chat.language})
    server.call("PUT", f"/players/{chat.id}", {"name": chat.player, "language": chat.language})
    began = time.perf_counter()
    for start in range(0, len(chat.turns), BATCH):
        server.call("POST", f"{bond}/turns", {"turns": chat.turns[start : start + BATCH], "wait": True})
    results.reading_seconds += time.perf_counter() - began
    results.turns += len(chat.turns)
    server.call("POST", f"{bond}/consolidate", {})
    active = "from memories_memory where status = 'active' and bond_id = (select max(id) from memories_bond)"
    results.active += server.install.query(f"select count(*) {active}")[0][0]

    at = chat.asked_at.isoformat()
    for question in chat.questions:
        memories = server.call("POST", f"{bond}/recall", {"text": question.text, "at": at, "limit": 10})["memories"]
        results.answers.append((question, [turn for memory in memories for turn in memory["sources"]]))
        results.faded += [memory["status"] == "faded" for memory in memories]

    for question, turn in zip(chat.questions[:LIVE_QUESTIONS], reversed(chat.turns), strict=False):
        turns = [{"speaker": turn["speaker"], "text": turn["text"], "at": at}]
        results.posts.append(server.post_and_let_read(bond, turns[0]))
        server.call("POST", f"{bond}/turns", {"turns": turns, "wait": True})
        results.times.append(server.timed("POST", f"{bond}/recall", {"text": question.text, "at": at, "limit": 10})[1])


@contextmanager
def mem0(python: Path, model: str, home: Path) -> Iterator[Callable[[Conversation, Results], None]]:
    """mem0 gets its own process, and tables in the same PostgreSQL."""
    url = f"postgresql://{USER}@/{DATABASE}?{urlencode({'host': Cluster(home).socket_folder})}"
    command = [python, Path(__file__).with_name("peer_mem0.py"), url, model, home.parent]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def play(chat: Conversation, results: Results) -> None:
            assert peer.stdin and peer.stdout
            print(chat.model_dump_json(), file=peer.stdin, flush=True)
            reply = json.loads(peer.stdout.readline())
            results.answers += zip(chat.questions, reply["cited"], strict=True)
            results.times += reply["times"]
            results.turns += len(chat.turns)
            results.reading_seconds += reply["reading"]

        yield play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="LoCoMo's published JSON, or JSON Lines: see conversations.py")
    parser.add_argument("--mem0", type=Path, metavar="PYTHON", help="a Python with mem0ai and sentence-transformers")
    parser.add_argument("--mem0-model", default=DEFAULT_MODEL)
    options = parser.parse_args()
    ours, theirs = JideResults(), Results()
    with (
        scratch_home() as home,
        server_at(home) as server,
        mem0(options.mem0, options.mem0_model, home) if options.mem0 else nullcontext() as peer,
    ):
        for chat in load(options.file):
            play(server, chat, ours)
            if peer:
                peer(chat, theirs)
    print("Jide", json.dumps(ours.figures()))
    if options.mem0:
        print("mem0", json.dumps(theirs.figures()))


if __name__ == "__main__":
    main()
