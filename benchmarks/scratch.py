"""Somewhere for a benchmark to work that is not anybody's data."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from typing import Any
from urllib.parse import quote

import django

from benchmarks.install import Install, free_port, wait_for


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="jide-") as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        yield Path(folder, "home")


@contextmanager
def django_at(home: Path) -> Iterator[None]:
    """Jide in this process, on that home's database."""
    os.environ.pop("DATABASE_URL", None)
    os.environ["JIDE_HOME"] = str(home)
    from config import schema
    from config.postgres.connection import database

    django.setup()
    with database():
        schema.migrate()
        yield


@dataclass
class Server:
    """A running `jide up`, called over one kept-alive connection as a game would."""

    install: Install
    port: int

    def __post_init__(self) -> None:
        self.link = HTTPConnection("127.0.0.1", self.port, timeout=600)

    def call(self, method: str, path: str, body: Any = None) -> Any:
        return self.timed(method, path, body)[0]

    def post_and_let_read(self, bond: str, turn: dict[str, Any]) -> float:
        """As in real play, the worker reads it. Returns the milliseconds that posting took."""
        took = self.timed("POST", f"{bond}/turns", {"turns": [turn]})[1]
        time.sleep(0.06)
        wait_for(lambda: not self.install.query("select from memories_turn where state = 'unread'"), "the worker")
        return took

    def timed(self, method: str, path: str, body: Any = None) -> tuple[Any, float]:
        """The reply, and the milliseconds from encoding the request to decoding it."""
        began = time.perf_counter()
        data = body if isinstance(body, bytes) else None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.install.key}", "Content-Type": "application/json"}
        try:
            self.link.request(method, quote(f"/api/v1{path}", safe="/?=&"), data, headers)
            reply = self.link.getresponse()
        except ConnectionError:  # the server closes a connection that has been idle
            self.link.close()
            return self.timed(method, path, body)
        content = reply.read()
        if reply.status >= 300:
            raise RuntimeError(f"{method} {path}: {reply.status} {content[:300]!r}")
        value = json.loads(content) if "json" in reply.getheader("Content-Type", "") else content
        return value, (time.perf_counter() - began) * 1000


@contextmanager
def server_at(home: Path) -> Iterator[Server]:
    with closing(Install(home)) as install:
        port = free_port()
        install.await_health(install.start("up", "--port", port), port)
        install.add_key()
        yield Server(install, port)


def p50_p95(times: list[float]) -> tuple[float, float]:
    cuts = quantiles(times, n=20, method="inclusive")
    return round(cuts[9], 1), round(cuts[18], 1)
