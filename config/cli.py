"""The `jide` command: Django's management commands, with a ready database around them."""

import gc
import signal
import sys
from importlib.metadata import version
from typing import NoReturn

import django
from django.core.management import execute_from_command_line, get_commands

from config import schema
from config.errors import one_line_errors
from config.postgres.connection import database

# These start the database themselves, and watch over it.
SERVICES = {"up", "web", "worker", "beat"}
WITHOUT_DATABASE = {"check", "compilemessages", "diffsettings", "findstatic", "makemessages", "spectacular"}
# These mend or inspect a database that others refuse.
ANY_DATABASE = {"backup", "dbshell", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate"}


def main() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _leave)
    try:
        with one_line_errors():
            _run(sys.argv[1] if len(sys.argv) > 1 else "help")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run(command: str) -> None:
    if command in ("version", "--version"):  # Django would give its own
        print(version("jide"))
        return
    # Importing makes many objects and no garbage.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()
    if command in SERVICES | WITHOUT_DATABASE or command not in get_commands() or {"-h", "--help"} & set(sys.argv):
        execute_from_command_line()
        return
    with database() as embedded:
        if command not in ANY_DATABASE:
            if embedded and schema.is_empty():
                schema.migrate()
            schema.require_usable(any_model=command == "reembed")
        execute_from_command_line()
        if command == "migrate" and schema.is_migrated():
            schema.install_defaults()


def _leave(number: int, frame: object) -> NoReturn:
    """Unwind, so that the embedded database is stopped."""
    sys.exit(128 + number)
