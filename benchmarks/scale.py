"""Recall's speed in a large bond, after a restart, in a crowded database and under load; and the memory of `jide up`.

python -m benchmarks.scale FILE [--crowd 1000000]

FILE gives the talk that fills the bonds: see conversations.py. Linux only, for the memory figure.
"""

import argparse
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks.conversations import load
from benchmarks.filling import Filled
from benchmarks.install import descendants
from benchmarks.scratch import Server, p50_p95, scratch_home, server_at

USUAL, LARGE = 600, 6000
SAMPLES = 60
RESTARTS = 3
# More than a web process loads at start.
OTHERS_IN_PLAY = 25
LOAD_SECONDS = 8


def live_times(server: Server, *bonds: Filled) -> list[tuple[float, float]]:
    """With a new turn read before each recall. The bonds take turns, so that all meet the same load."""
    times: list[list[float]] = [[] for _ in bonds]
    for _ in range(SAMPLES):
        for bond, own in zip(bonds, times, strict=True):
            server.post_and_let_read(bond.path, bond.turns(1)["turns"][0])
            own.append(server.timed("POST", f"{bond.path}/recall", bond.question())[1])
    return [p50_p95(own) for own in times]


def first_recall(home: Path, bond: Filled) -> float:
    """The median over a few restarts."""
    times = []
    for _ in range(RESTARTS):
        with server_at(home) as server:
            times.append(server.timed("POST", f"{bond.path}/recall", bond.question())[1])
    return median(times)


def under_load(server: Server, bond: Filled, clients: int) -> str:
    def client(_: int) -> list[float]:
        own, times, until = Server(server.install, server.port), [], time.monotonic() + LOAD_SECONDS
        while time.monotonic() < until:
            times.append(own.timed("POST", f"{bond.path}/recall", bond.question())[1])
        return times

    with ThreadPoolExecutor(clients) as pool:
        times = [took for own in pool.map(client, range(clients)) for took in own]
    return f"{len(times) / LOAD_SECONDS:.0f} recalls a second, p50 and p95 {p50_p95(times)} ms"


def megabytes(server: Server) -> int:
    """The proportional set size of `up` and all its children, and of PostgreSQL."""
    database = int(next(server.install.home.rglob("postmaster.pid")).read_text().split()[0])
    processes = {pid for top in (server.install.processes[0].pid, database) for pid in (top, *descendants(top))}
    sizes = (re.findall(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[0] for pid in processes)
    return sum(map(int, sizes)) // 1024


def add_crowd(server: Server, memories: int) -> None:
    """Copies of the first bond's memories, each with one excerpt and its vector, in other players' bonds."""

    def copy(table: str, source: str, **changes: str) -> None:
        listed = f"select column_name from information_schema.columns where table_name = '{table}'"
        columns = [name for (name,) in server.install.query(listed)]
        values = ", ".join(changes.get(name, f'original."{name}"') for name in columns)
        names = ", ".join(f'"{name}"' for name in columns)
        server.install.query(
            f"with added as (insert into {table} ({names}) select {values} from {source} as original,"
            f" generate_series(1, {memories // USUAL + 1}) n order by n returning 1) select count(*) from added"
        )

    # Far above any real key.
    offset, fresh = "n * 10000000::int8", "gen_random_uuid()"
    own = f"original.id + {offset}"
    first = (
        f"select id from memories_memory where bond_id = (select min(id) from memories_bond) order by id limit {USUAL}"
    )
    copy(
        "memories_player", "(select * from memories_player order by id limit 1)", id=offset, uid=fresh, external_id="n"
    )
    copy(
        "memories_bond",
        "(select * from memories_bond order by id limit 1)",
        id=offset,
        uid=fresh,
        player_id=offset,
        changed_at="null",
    )
    copy("memories_memory", f"(select * from memories_memory where id in ({first}))", id=own, uid=fresh, bond_id=offset)
    excerpts = f"(select distinct on (memory_id) * from memories_excerpt where memory_id in ({first}))"
    copy(
        "memories_excerpt", excerpts, id=own, bond_id=offset, memory_id=f"original.memory_id + {offset}", turn_id="null"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--crowd", type=int, default=1_000_000, help="memories in other bonds")
    options = parser.parse_args()
    chats = load(options.file)
    with scratch_home() as home:
        with server_at(home) as server:
            usual = Filled(server, chats, USUAL)
        print(f"first recall after a restart, of a bond in play: {first_recall(home, usual):.1f} ms", flush=True)
        with server_at(home) as server:
            large = Filled(server, chats, LARGE)
            for number in range(OTHERS_IN_PLAY):
                path = f"{usual.path.rpartition('/')[0]}/other-{number}/turns"
                server.call("POST", path, usual.turns(20) | {"wait": True})
        print(f"first recall after a restart, of an idle bond: {first_recall(home, usual):.1f} ms", flush=True)
        with server_at(home) as server:
            print(f"p50 and p95 at {USUAL} and {LARGE} memories:", *live_times(server, usual, large))
            for clients in (2, 4):
                print(f"{clients} clients:", under_load(server, usual, clients))
            print(f"memory: {megabytes(server)} MB", flush=True)
            if options.crowd:
                add_crowd(server, options.crowd)
                server.install.run(
                    "shell", "-c", "from django.db import connection as c; c.cursor().execute('analyze')"
                )
                print(f"p50 and p95 among {options.crowd:,} other memories:", *live_times(server, usual))


if __name__ == "__main__":
    main()
