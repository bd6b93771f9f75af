"""What the `up`, `web`, `worker` and `beat` commands have in common."""

import argparse
import ipaddress
import os
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from config.postgres.connection import database
from config.schema import require_usable
from config.services.supervisor import Service, exit_quietly_on_signals, supervise
from config.services.warm import preload
from config.services.web import require_free_port, share_metrics


class ServiceCommand(BaseCommand):
    requires_system_checks = ()

    def run_alone(self, service: Service, *, with_models: bool = True) -> None:
        exit_quietly_on_signals()
        with database() as cluster:
            require_usable()
            if with_models:
                preload()
            supervise([service], cluster, announce=lambda: True)


def add_web_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="The address to listen on. 0.0.0.0 lets other machines in.")
    parser.add_argument("--port", type=port, default=8000)
    parser.add_argument("--processes", type=int, default=1, help="Web processes. One for every two cores is enough.")


def port(text: str) -> int:
    if not 0 < int(text) < 2**16:
        raise ValueError(text)
    return int(text)


def web_service(options: dict[str, Any]) -> Service:
    host = require_free_port(options["host"], options["port"])
    if not ipaddress.ip_address(host).is_loopback and not (settings.JIDE_PUBLIC_URL or os.getenv("JIDE_ALLOWED_HOSTS")):
        # The operator has opened Jide to the network and named no address for it, so any will do.
        os.environ["JIDE_ALLOWED_HOSTS"] = "*"
        settings.ALLOWED_HOSTS.append("*")
    share_metrics(options["port"])
    arguments = {"host": host, "port": options["port"], "processes": options["processes"]}
    return Service("web server", "config.services.web.web", arguments)


def worker_service(queues: list[str]) -> Service:
    return Service("worker", "config.services.worker.worker", {"queues": queues})


def beat_service() -> Service:
    return Service("beat", "config.services.worker.beat")
