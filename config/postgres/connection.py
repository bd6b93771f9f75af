"""The configured database, embedded or not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import OperationalError, connection
from psycopg.conninfo import make_conninfo
from psycopg.pq import Conninfo

from config.errors import SetupError
from config.home import home
from config.postgres.cluster import Cluster

# How running web servers, workers and beats show in pg_stat_activity.
SERVICE_NAME = "jide service"


@contextmanager
def database() -> Iterator[Cluster | None]:
    """Keeps the embedded server running, if there is one."""
    if os.environ.get("DATABASE_URL"):
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise SetupError(f"Could not connect to DATABASE_URL: {str(error).splitlines()[0]}") from error
        yield None
    else:
        cluster = Cluster(home())
        with cluster.running():
            yield cluster


def conninfo(**changes: str | None) -> str:
    """Django's connection settings, for other PostgreSQL clients."""
    known = {option.keyword.decode() for option in Conninfo.get_defaults()}
    parameters = {name: value for name, value in connection.get_connection_params().items() if name in known}
    return make_conninfo("", **parameters | changes)


def require_direct() -> None:
    """Through a pooler, a dump's session settings would leak to other clients."""
    if settings.JIDE_PGBOUNCER:
        raise SetupError("This needs a direct connection. Point DATABASE_URL at PostgreSQL, and unset JIDE_PGBOUNCER.")


def require_services_stopped() -> None:
    require_direct()
    with connection.cursor() as cursor:
        cursor.execute(
            "select 1 from pg_stat_activity where datname = current_database() and application_name = %s",
            [SERVICE_NAME],
        )
        if cursor.fetchone():
            raise SetupError("Jide is running on this database. Stop `jide up`, or every web, worker and beat, first.")
