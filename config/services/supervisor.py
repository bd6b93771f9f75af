"""Keeps child processes and the embedded database running."""

import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, cast

from django.db import connection

from config.backup import expire_backups
from config.errors import SetupError
from config.postgres.cluster import Cluster
from config.services import process

logger = logging.getLogger(__name__)

WATCH_SECONDS = 2
STOP_SECONDS = 10
EXPIRY_SECONDS = 3600
# A child that dies more often than this is not going to get better.
MOST_DEATHS_A_MINUTE = 5


@dataclass
class Service:
    name: str
    target: str
    arguments: dict[str, Any] = field(default_factory=dict)
    child: BaseProcess = field(init=False)
    deaths: list[float] = field(default_factory=list)

    def start(self) -> None:
        self.child = process.start(self.target, **self.arguments)

    def kill(self) -> None:
        """Along with any children of its own."""
        self.child.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(cast(int, self.child.pid), signal.SIGKILL)
        self.child.join()


def exit_quietly_on_signals() -> None:
    """Being told to stop is a service's ordinary end. A second signal must not cut the clean-up short."""

    def leave(number: int, frame: object) -> None:
        for stop in process.STOP_SIGNALS:
            signal.signal(stop, signal.SIG_IGN)
        sys.exit(0)

    for number in process.STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respect nohup
            signal.signal(number, leave)


def supervise(services: Sequence[Service], cluster: Cluster | None, *, announce: Callable[[], bool]) -> None:
    """Runs until a signal raises SystemExit. `announce` is called until it says that the start is over."""
    started: list[Service] = []
    try:
        for service in services:
            service.start()
            started.append(service)
        while not announce():
            if dead := _wait(services, 0.05):
                raise SetupError(f"The {dead[0].name} could not start.")
        _watch(services, cluster)
    finally:
        _stop(started)


def _watch(services: Sequence[Service], cluster: Cluster | None) -> None:
    next_expiry = 0.0
    while True:
        if time.monotonic() > next_expiry:
            next_expiry = time.monotonic() + EXPIRY_SECONDS
            expire_backups()
            connection.close()
        dead = _wait(services, WATCH_SECONDS)
        if cluster and not cluster.answers():
            logger.error("PostgreSQL has stopped; starting it again")
            cluster.start()
        for service in dead:
            _restart(service)


def _wait(services: Sequence[Service], seconds: float) -> list[Service]:
    wait([service.child.sentinel for service in services], seconds)
    return [service for service in services if not service.child.is_alive()]


def _restart(service: Service) -> None:
    service.kill()
    now = time.monotonic()
    service.deaths = [*(death for death in service.deaths if now - death < 60), now]
    if len(service.deaths) > MOST_DEATHS_A_MINUTE:
        raise SetupError(f"The {service.name} keeps stopping. The lines above say why.")
    logger.error("The %s stopped with status %s; starting it again", service.name, service.child.exitcode)
    service.start()


def _stop(services: Sequence[Service]) -> None:
    for service in services:
        service.child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for service in services:
        service.child.join(max(deadline - time.monotonic(), 0))
        service.kill()
