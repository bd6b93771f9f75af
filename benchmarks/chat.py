"""What chat adds before the first token, and what open streams do to recall, on a real `jide up`.

python -m benchmarks.chat [--streams 50] [--samples 100]
"""

import argparse
import json
import multiprocessing
import selectors
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import product
from multiprocessing.synchronize import Event
from statistics import median

from benchmarks.install import Install, free_port, wait_for
from benchmarks.scratch import Server, p50_p95, scratch_home
from tests.scripted_llm import MODEL, Reply, ScriptedLlm

BOND = "/characters/keeper/players/"
TOKENS_A_SECOND = 30
STREAM_SECONDS = 600
HISTORY_TURNS = 100
# Time for the worker to read one exchange before the next is timed, as it has while a player types.
TYPING_SECONDS = 0.1

DEEDS = ["mended", "painted", "lost", "sold", "found", "borrowed", "cleaned", "carved", "dropped", "bought"]
THINGS = [
    "a lantern",
    "the oars",
    "a compass",
    "my boots",
    "a kite",
    "the nets",
    "a flute",
    "the map",
    "a bell",
    "a saw",
]
PLACES = ["at the pier", "in the market", "by the mill", "at the inn", "on the ferry", "in the orchard"]
LINES = [f"I {deed} {thing} {place}." for deed, thing, place in product(DEEDS, THINGS, PLACES)]


def answer(body: dict) -> Reply:
    if not body.get("stream"):
        return Reply("This model only chats.", status=403)
    if body["messages"][-1]["content"].endswith("a long story"):
        return Reply(pieces=["word "] * TOKENS_A_SECOND * STREAM_SECONDS, pause=1 / TOKENS_A_SECOND)
    return Reply("I remember that.")


@contextmanager
def model_server() -> Iterator[ScriptedLlm]:
    """In a process of its own, so that it takes no turns with the stopwatch."""
    with ScriptedLlm() as model:
        model.default = answer
        process = multiprocessing.get_context("fork").Process(target=model.serve_forever, daemon=True)
        process.start()
        try:
            yield model
        finally:
            process.kill()


def ask(link: HTTPConnection, path: str, key: str, messages: list[dict]) -> None:
    body = json.dumps({"model": MODEL, "messages": messages, "stream": True})
    link.request("POST", f"{path}/chat/completions", body, {"Authorization": f"Bearer {key}"})


def first_token_times(port: int, path: str, key: str, *, samples: int, history: int) -> list[float]:
    times, talk = [], [{"role": role, "content": line} for line in LINES[:history] for role in ("user", "assistant")]
    with closing(HTTPConnection("127.0.0.1", port)) as link:
        for line in LINES[:samples]:
            talk.append({"role": "user", "content": f"Do you remember when {line[:-1]}?"})
            began = time.perf_counter()
            ask(link, path, key, talk[-history - 1 :])
            reply = link.getresponse()
            first = reply.readline()
            times.append((time.perf_counter() - began) * 1000)
            if b"content" not in first or b"[DONE]" not in reply.read():
                raise RuntimeError(first)
            talk.append({"role": "assistant", "content": "I remember that."})
            time.sleep(TYPING_SECONDS)
    return times


def recall_times(server: Server, samples: int) -> list[float]:
    return [server.timed("POST", f"{BOND}p/recall", {"text": line})[1] for line in LINES[: samples * 3]]


def listen(port: int, key: str, count: int, opened: Event) -> None:
    """Open the streams, and read them until killed. None may end."""
    with ExitStack() as stack, selectors.DefaultSelector() as streams:
        for number in range(count):
            link = stack.enter_context(closing(HTTPConnection("127.0.0.1", port)))
            ask(link, f"/api/v1{BOND}listener-{number}", key, [{"role": "user", "content": "Tell me a long story"}])
            if link.sock.recv(12, socket.MSG_WAITALL)[-3:] != b"200":
                return
            streams.register(link.sock, selectors.EVENT_READ)
        opened.set()
        while all(ready.fileobj.recv(2**16) for ready, _ in streams.select()):
            time.sleep(0.05)


@contextmanager
def open_streams(server: Server, count: int) -> Iterator[None]:
    fork = multiprocessing.get_context("fork")
    opened = fork.Event()
    process = fork.Process(target=listen, args=(server.port, server.install.key, count, opened), daemon=True)
    process.start()
    try:
        wait_for(lambda: opened.is_set() or not process.is_alive(), "the streams to open")
        yield
        if not process.is_alive():
            raise RuntimeError("A stream was refused, or ended early.")
    finally:
        process.kill()


def count(install: Install, rows: str) -> int:
    return install.query(f"select count(*) from {rows}")[0][0]


def measure(server: Server, model: ScriptedLlm, *, streams: int, samples: int) -> dict[str, object]:
    install = server.install
    server.call("PUT", "/characters/keeper", {"name": "Keeper", "language": "en"})
    for start in range(0, len(LINES), 200):
        turns = [{"speaker": "player", "text": line} for line in LINES[start : start + 200]]
        server.call("POST", f"{BOND}p/turns", {"turns": turns, "wait": True})
    figures: dict[str, object] = {"memories": count(install, "memories_memory")}

    for name, history in (("newest line", 0), (f"{HISTORY_TURNS} messages", HISTORY_TURNS)):
        direct = median(first_token_times(model.server_port, "/v1", "", samples=20, history=history))
        times = first_token_times(server.port, f"/api/v1{BOND}p", install.key, samples=samples, history=history)
        figures[f"added_ms (p50, p95), {name}"] = p50_p95([ms - direct for ms in times])

    figures["recall_ms (p50, p95), no streams"] = p50_p95(recall_times(server, samples))
    connections = "pg_stat_activity where datname = current_database()"
    before = count(install, connections)
    with open_streams(server, streams):
        # The sweep reads the listeners' lines. That is not the streams' doing, so it is left out of the timing.
        wait_for(lambda: not count(install, "memories_turn where state = 'unread'"), "the lines to be read")
        figures[f"recall_ms (p50, p95), {streams} streams"] = p50_p95(recall_times(server, samples))
        figures["database connections (before, during)"] = before, count(install, connections)
    wait_for(lambda: not count(install, "memories_exchange where attempt is not null"), "the hang-ups to be noticed")
    figures["half replies stored"] = count(install, "memories_turn where text like 'word%'")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=50)
    parser.add_argument("--samples", type=int, default=100)
    options = parser.parse_args()
    with scratch_home() as home, model_server() as model, closing(Install(home)) as install:
        install.settings = {"JIDE_LLM_URL": model.url, "JIDE_LLM_MODEL": MODEL}
        port = free_port()
        install.await_health(install.start("up", "--port", port), port)
        install.add_key()
        figures = measure(Server(install, port), model, **vars(options))
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
