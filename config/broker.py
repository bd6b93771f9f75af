"""The default broker: PGMQ queues in Jide's own database."""

from typing import Any

from django.conf import settings
from django.db import connection, transaction
from kombu.transport import pgmq as kombu_pgmq
from pgmq import PGMQueue
from pgmq.install import get_embedded_install_sql
from psycopg import Connection
from psycopg_pool import ConnectionPool

from config.postgres.connection import conninfo


def install_queues() -> None:
    if getattr(settings, "CELERY_BROKER_TRANSPORT", "") != f"{__name__}:Transport":
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("select to_regnamespace('pgmq')")
        if not cursor.fetchone()[0]:
            cursor.execute(get_embedded_install_sql())
        cursor.execute("select queue_name from pgmq.meta")
        for queue in settings.JIDE_LANES.keys() - {name for (name,) in cursor.fetchall()}:
            cursor.execute("select pgmq.create(%s::text), pgmq.enable_notify_insert(%s::text, 0)", [queue, queue])


class Channel(kombu_pgmq.Channel):
    """Kombu would rebuild a queue's trigger on every connection, and leave publishers listening but never reading."""

    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        """`install_queues` has made it."""

    def _maybe_enable_notify(self, queue: str, queue_name: str | None = None) -> None:
        self.connection._register_notify_queue(queue)


class Transport(kombu_pgmq.Transport):
    """Connects exactly as Django does: Kombu's own settings know nothing of sockets or TLS."""

    Channel = Channel

    def _create_pgmq_client(self) -> PGMQueue:
        self._pool = ConnectionPool(
            conninfo(),
            kwargs={"prepare_threshold": connection.settings_dict["OPTIONS"]["prepare_threshold"], "autocommit": True},
            configure=_skip_flush,
            min_size=1,
            max_size=2,
            timeout=1,
            reconnect_timeout=1,
            num_workers=1,
            open=True,
        )
        return PGMQueue(conn_string=None, pool=self._pool, init_extension=False)

    def _get_notify_waiter(self) -> Any:
        self._notify_waiter = self._notify_waiter or kombu_pgmq._NotifyWaiter(conninfo())
        return self._notify_waiter

    def close_connection(self, connection: Any) -> None:
        opened = self._pgmq_client is not None
        super().close_connection(connection)
        if opened:
            self._pool.close()


def _skip_flush(link: Connection) -> None:
    """A message lost in a crash is made good by a sweep. Behind a pooler, the setting would leak to other clients."""
    if not settings.JIDE_PGBOUNCER:
        link.execute("set synchronous_commit = off")
