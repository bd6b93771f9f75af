import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from config.errors import SetupError
from config.home import make_home, require_space
from config.locks import try_lock
from config.postgres.connection import database
from config.services import process
from config.services.command import add_web_arguments, beat_service, web_service, worker_service
from config.services.supervisor import exit_quietly_on_signals, supervise
from config.services.warm import preload
from config.services.web import is_healthy
from config.translations import compile_translations

REACHED_AT = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    help = "Start everything: the database, the web server, a worker and beat."
    requires_system_checks = ()

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_web_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="Add, once, a game with characters and a history.")

    def handle(self, *args: Any, **options: Any) -> None:
        exit_quietly_on_signals()
        with _only_one_up():
            web = web_service(options)
            host, port = REACHED_AT.get(web.arguments["host"], web.arguments["host"]), options["port"]
            url = settings.JIDE_PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
            require_space(settings.JIDE_HOME)
            compile_translations()
            with database() as cluster:
                preload()
                welcome = _prepare(url, options["demo"])

                def announce() -> bool:
                    if healthy := is_healthy(host, port):
                        print(f"\n{welcome}", flush=True)
                    return healthy

                supervise([web, worker_service(list(settings.JIDE_LANES)), beat_service()], cluster, announce=announce)


@contextmanager
def _only_one_up() -> Iterator[None]:
    with (make_home(settings.JIDE_HOME) / "up.lock").open("a") as lock:
        if not try_lock(lock):
            time.sleep(1)  # the children of a killed `up` hold it for a moment longer
            if not try_lock(lock):
                raise SetupError(f"Jide is already running on {settings.JIDE_HOME}. Stop it, or set another JIDE_HOME.")
        yield


def _prepare(url: str, demo: bool) -> str:
    answer, reply = process.context.Pipe(duplex=False)
    child = process.start("config.first_start.prepare", url=url, demo=demo, reply=reply)
    reply.close()
    try:
        return answer.recv()
    except EOFError:  # the child has said why
        child.join()
        sys.exit(1)
    finally:
        child.kill()
        child.join()
