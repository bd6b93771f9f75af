"""A throwaway Jide made of real processes."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg

from config.postgres.cluster import Cluster
from config.services.web import is_healthy

JIDE = Path(sys.executable).with_name("jide")
PATIENCE_SECONDS = 180


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition: Callable[[], Any], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.05)


def living() -> dict[int, tuple[int, str]]:
    """Each process's parent and name."""
    table = subprocess.check_output(["ps", "-Ao", "pid=,ppid=,stat=,comm="], text=True)
    rows = (line.split(maxsplit=3) for line in table.splitlines())
    return {int(pid): (int(parent), name) for pid, parent, state, name in rows if not state.startswith("Z")}


def descendants(pid: int) -> dict[int, str]:
    """Parents come before their children."""
    table, family = living(), [pid]
    for member in family:
        family.extend(child for child, (parent, _) in table.items() if parent == member)
    return {member: table[member][1] for member in family[1:]}


@dataclass
class Install:
    home: Path
    settings: dict[str, str] = field(default_factory=dict)
    key: str = ""
    processes: list[subprocess.Popen] = field(default_factory=list)

    @property
    def log(self) -> Path:
        return self.home.with_name("output.log")

    @property
    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DATABASE_", "CELERY_"))}
        return inherited | {"DJANGO_SETTINGS_MODULE": "config.settings", "JIDE_HOME": str(self.home)} | self.settings

    def run(self, *arguments: object, **settings: str) -> subprocess.CompletedProcess[str]:
        command = [JIDE, *map(str, arguments)]
        return subprocess.run(command, env=self.environment | settings, capture_output=True, text=True, timeout=300)

    def start(self, *arguments: object, program: str | Path = JIDE) -> subprocess.Popen:
        with self.log.open("a") as log:
            command = [program, *map(str, arguments)]
            self.processes.append(subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))
        return self.processes[-1]

    def await_health(self, process: subprocess.Popen, port: int) -> None:
        wait_for(lambda: process.poll() is not None or is_healthy("127.0.0.1", port), "a healthy web server")
        if process.poll() is not None:
            raise RuntimeError(self.log.read_text()[-3000:])

    def add_key(self) -> None:
        done = self.run("key", "drill")
        if done.returncode:
            raise RuntimeError(done.stderr)
        self.key = done.stdout.split()[-1]

    def call(self, port: int, method: str, path: str, body: Any = None) -> tuple[int, Any]:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as link:
            link.request(method, quote(f"/api/v1{path}", safe="/?="), body and json.dumps(body), headers)
            reply = link.getresponse()
            content = reply.read()
        return reply.status, json.loads(content) if reply.getheader("Content-Type") == "application/json" else content

    def query(self, sql: str) -> list[tuple]:
        with psycopg.connect(self.settings.get("DATABASE_URL") or Cluster(self.home).conninfo) as link:
            return link.execute(sql).fetchall()

    def close(self) -> None:
        for process in self.processes:
            process.send_signal(signal.SIGTERM)
        for process in self.processes:
            process.wait(60)
