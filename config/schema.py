"""Bringing a database up to date, and refusing one that is not."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from config.errors import SetupError
from config.home import make_home
from config.locks import locked

# A file in the home, there while a restore has not yet erased again what it brought back.
RESTORING = "restoring"


def is_empty() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("select to_regclass('django_migrations')")
        return cursor.fetchone()[0] is None


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def require_usable(*, any_model: bool = False) -> None:
    from config.vectors import require_same_name

    if (settings.JIDE_HOME / RESTORING).exists():
        raise SetupError("A restore was cut short, so erased words may be back. Run `jide restore` again.")
    if not is_migrated():
        raise SetupError("The database is not up to date. Run `jide migrate` first.")
    if not any_model:
        require_same_name()


def migrate() -> None:
    with locked(make_home(settings.JIDE_HOME) / "migrate.lock"):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        install_defaults()


def install_defaults() -> None:
    """Safe to repeat: what an operator has changed stays changed."""
    from characters.roles import install_roles
    from config.broker import install_queues
    from memories.consolidate.schedules import install_default_schedules

    install_queues()
    install_roles()
    install_default_schedules()
