"""Fault drills: kill each part in turn under a steady load, then check that every acknowledged turn was read once.

python -m benchmarks.faults [--rounds 3] [--seed 1]
"""

import argparse
import itertools
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from threading import Event
from urllib.parse import urlencode

from benchmarks.install import Install, descendants, free_port, wait_for
from config.postgres.cluster import DATABASE, USER, Cluster

PLAYERS = ("ash", "birch", "cedar")
PAUSE_SECONDS = 0.05
LINES = [
    "I moved to {} last week.".format,
    "Yesterday I went hiking near {} with my cousin.".format,
    "我上个月去{}看了一场演唱会。".format,
    "My brother has just found a job in {}.".format,
    "Thank you for listening to me talk about {}.".format,
]
PLACES = ("Porto", "Tromsø", "Cusco", "Hobart", "大理", "泉州", "敦煌", "Ghent", "Oaxaca", "Busan")


@dataclass
class Load:
    """One writer a player. Like a game, it sends a turn again until it is acknowledged."""

    install: Install
    ports: Sequence[int]
    seed: int
    acknowledged: dict[str, list[dict]] = field(default_factory=lambda: {player: [] for player in PLAYERS})
    statuses: set[int] = field(default_factory=set)

    @contextmanager
    def running(self) -> Iterator[None]:
        self.install.call(self.ports[0], "PUT", "/characters/keeper", {"name": "Keeper"})
        stop = Event()
        with ThreadPoolExecutor(len(PLAYERS)) as pool:
            writers = [pool.submit(self._write, player, stop) for player in PLAYERS]
            try:
                yield
            finally:
                stop.set()
        for writer in writers:
            writer.result()

    def await_more(self, count: int = 3) -> None:
        goals = {player: len(turns) + count for player, turns in self.acknowledged.items()}
        wait_for(lambda: all(len(self.acknowledged[player]) >= goals[player] for player in goals), "more turns")

    def _write(self, player: str, stop: Event) -> None:
        chance = random.Random(f"{self.seed} {player}")
        for number in itertools.count():
            text = chance.choice(LINES)(chance.choice(PLACES))
            at = f"2026-03-01T{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}Z"
            turn = {"id": f"t{number}", "speaker": "player", "text": text, "at": at}
            if stop.wait(PAUSE_SECONDS):
                return
            # The last turn is seen through too: it may have been stored without an answer.
            wait_for(lambda turn=turn: self._post(player, turn, chance.choice(self.ports)), "an acknowledgement")
            self.acknowledged[player].append(turn)

    def _post(self, player: str, turn: dict, port: int) -> bool:
        with suppress(OSError, HTTPException):
            status, _ = self.install.call(port, "POST", f"{_bond(player)}/turns", {"turns": [turn]})
            self.statuses.add(status)
            return status == 202
        return False


def faults_found(load: Load, *, hurry: bool = False) -> list[str]:
    """Each bond must end as a twin does that is given the same turns, in order, in peace."""
    install, port = load.install, load.ports[0]

    def all_read() -> bool:
        if hurry:  # skip the wait for a dead reader's lease, and for the sweep
            install.query("update memories_bond set leased_until = now() where lease is not null returning id")
            for player in PLAYERS:
                install.call(port, "POST", f"{_bond(player)}/turns", {"turns": load.acknowledged[player][-1:]})
            time.sleep(0.3)
        return not install.query("select 1 from memories_turn where state = 'unread'")

    wait_for(all_read, "every turn to be read")
    faults = [f"a post was answered {status}" for status in load.statuses - {202, 503}]
    for player, turns in load.acknowledged.items():
        for turn in turns:
            install.call(port, "POST", f"{_bond(f'{player}-twin')}/turns", {"turns": [turn], "wait": True})
        stored = [row[:2] for row in _outcome(install, player)]
        if stored != [(turn["id"], "read") for turn in turns]:
            faults.append(f"{player} has {len(stored)} turns of {len(turns)}, or some unread or out of order")
        elif _outcome(install, player) != _outcome(install, f"{player}-twin"):
            faults.append(f"{player}'s turns left other traces than the twin's")
    return faults


def _bond(player: str) -> str:
    return f"/characters/keeper/players/{player}"


def _outcome(install: Install, player: str) -> list[tuple]:
    """Each turn, the excerpts that it left, and where the relationship ended."""
    return install.query(
        f"""select t.external_id, t.state, b.familiarity, b.trust, b.affinity,
                   array(select e.text from memories_excerpt e where e.turn_id = t.id order by e.start, e.text)
            from memories_turn t join memories_bond b on b.id = t.bond_id join memories_player p on p.id = b.player_id
            where p.external_id = '{player}' order by t.id"""
    )


def kill(parent: subprocess.Popen, name: str) -> None:
    """Kill -9 the innermost of the process's descendants with this name, and wait for another to take its place."""

    def named() -> list[int]:
        return [pid for pid, found in descendants(parent.pid).items() if found == name]

    wait_for(named, name)
    victim = named()[0 if name == "postgres" else -1]
    os.kill(victim, signal.SIGKILL)
    wait_for(lambda: named() and victim not in named(), f"a new {name}")


def drill_one_machine(up: subprocess.Popen, load: Load, *, rounds: int) -> None:
    with load.running():
        for name in ["jide worker", "jide web", "postgres"] * rounds:
            load.await_more()
            kill(up, name)
        load.await_more()


def drill_several_machines(install: Install, *, seed: int, rounds: int, hurry: bool = False) -> tuple[Load, list[str]]:
    """Two web servers and two workers on DATABASE_URL and Redis. The broker is stopped, and a worker is killed."""
    cluster, ports, broker = (
        Cluster(install.home.with_name("database"), durable=False),
        [free_port(), free_port()],
        free_port(),
    )
    install.settings |= {
        "DATABASE_URL": f"postgres://{USER}@/{DATABASE}?{urlencode({'host': cluster.socket_folder})}",
        "CELERY_BROKER_URL": f"redis://127.0.0.1:{broker}",
    }

    def start_redis() -> subprocess.Popen:
        return install.start("--bind", "127.0.0.1", "--port", broker, "--save", "", program="redis-server")

    with cluster.running(), closing(install):
        redis = start_redis()
        install.run("migrate").check_returncode()
        webs = [install.start("web", "--port", port) for port in ports]
        workers = [install.start("worker"), install.start("worker")]
        if not hurry:
            install.start("beat")
        install.add_key()
        for web, port in zip(webs, ports, strict=True):
            install.await_health(web, port)
        load = Load(install, ports, seed)
        with load.running():
            for number in range(rounds):
                load.await_more(10)
                redis.kill()
                load.await_more()
                redis = start_redis()
                kill(workers[number % 2], "jide worker")
            load.await_more()
        return load, faults_found(load, hurry=hurry)


@contextmanager
def throwaway(name: str = "home") -> Iterator[Install]:
    with tempfile.TemporaryDirectory(prefix="jide-drill-") as folder:
        Path(folder).chmod(0o711)  # under root, the database runs as another user
        with closing(Install(Path(folder, name).resolve())) as install:
            yield install


def _one_machine(install: Install, *, seed: int, rounds: int) -> tuple[Load, list[str]]:
    port = free_port()
    up = install.start("up", "--port", port)
    install.await_health(up, port)
    install.add_key()
    load = Load(install, [port], seed)
    drill_one_machine(up, load, rounds=rounds)
    return load, faults_found(load)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    failed = False
    for title, drill in {"One machine": _one_machine, "Several machines": drill_several_machines}.items():
        with throwaway() as install:
            load, faults = drill(install, seed=options.seed, rounds=options.rounds)
        turns = sum(map(len, load.acknowledged.values()))
        print(f"{title}: {turns} turns acknowledged; {'; '.join(faults) or 'each was read exactly once'}")
        failed |= bool(faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
