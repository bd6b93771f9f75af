import os
import socket
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery.concurrency.base import BasePool, apply_target
from celery.concurrency.thread import ApplyResult
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connection

from config.celery import app
from config.postgres.connection import SERVICE_NAME
from config.services.process import use_pool
from config.services.warm import warm

# On a shared machine, a player waiting for a recall comes before a turn waiting to be read.
NICENESS = 5
SWITCH_SECONDS = 0.001


class Lanes(BasePool):
    """Each queue has threads of its own: slow work holds up nothing else, and all share one copy of the models."""

    body_can_be_buffer = True
    signal_safe = False

    def on_start(self) -> None:
        self.lanes = {queue: ThreadPoolExecutor(threads, queue) for queue, threads in settings.JIDE_LANES.items()}

    def on_stop(self) -> None:
        for lane in self.lanes.values():
            lane.shutdown(wait=False, cancel_futures=True)
        for lane in self.lanes.values():
            lane.shutdown()

    def on_apply(
        self,
        target: Callable,
        args: tuple,
        kwargs: dict,
        *,
        callback: Callable,
        accept_callback: Callable,
        **options: Any,
    ) -> ApplyResult:
        _, _, request, *_ = args
        lane = self.lanes[request["delivery_info"]["routing_key"]]
        # Acknowledged now, or the broker would send a waiting task again. After a crash, the sweeps make up for it.
        accept_callback(os.getpid(), time.monotonic())
        return ApplyResult(lane.submit(apply_target, target, args, kwargs, callback))


def worker(*, queues: Sequence[str]) -> None:
    os.nice(NICENESS)
    sys.setswitchinterval(SWITCH_SECONDS)
    use_pool(sum(settings.JIDE_LANES[queue] for queue in queues))
    warm()
    # Celery warns root of pickled messages. Jide accepts only JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app.Worker(
        hostname=f"jide-{os.getpid()}@{socket.gethostname()}",
        queues=list(queues),
        pool_cls=Lanes,
        # With any limit, tasks waiting in a slow lane would use it up.
        prefetch_multiplier=0,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def beat() -> None:
    connection.settings_dict["OPTIONS"]["application_name"] = SERVICE_NAME
    app.Beat(quiet=True).run()
