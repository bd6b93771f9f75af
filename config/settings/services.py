"""The database, the task queue and the log."""

import os
from typing import Any

import dj_database_url

from config.errors import SetupError
from config.home import home
from config.postgres import cluster

_database: dict[str, Any]
if _url := os.environ.get("DATABASE_URL"):
    try:
        _database = dict(dj_database_url.parse(_url))
    except ValueError:
        _database = {}
    if "postgresql" not in _database.get("ENGINE", ""):
        raise SetupError(
            "DATABASE_URL must look like postgres://user:password@host/name, with the password URL-encoded."
        )
else:
    _socket = str(cluster.Cluster(home()).socket_folder)
    _database = {"HOST": _socket, "PORT": 5432, "USER": cluster.USER, "NAME": cluster.DATABASE}

# A pooler in transaction mode hands each statement to any connection, so nothing may outlive a transaction.
JIDE_PGBOUNCER = os.environ.get("JIDE_PGBOUNCER", "").lower() in ("1", "true", "yes")
_options = {"server_side_binding": True, "prepare_threshold": None if JIDE_PGBOUNCER else 2, "connect_timeout": 5}
DATABASES = {
    "default": _database
    | {
        "ENGINE": "config.postgres.backend",
        "OPTIONS": _options | _database.get("OPTIONS", {}),
        "DISABLE_SERVER_SIDE_CURSORS": JIDE_PGBOUNCER,
        # The web server and the worker keep their connections in a pool: see config.services.process.
        "CONN_MAX_AGE": 0,
    }
}

CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "pgmq://own-database"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
if not os.environ.get("CELERY_BROKER_URL"):
    CELERY_BROKER_TRANSPORT = "config.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS |= {"use_notify": True, "wait_time_seconds": 0, "visibility_timeout": 60}
# Rows are the queue and a sweep finds what the broker lost, so a request never waits for a broker that is down.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_TIMEOUT = 1
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_POOL_LIMIT = 4
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "sweeps"
CELERY_TASK_ROUTES = {
    "memories.tasks.read_turns": {"queue": "turns"},
    "memories.tasks.read_waiting": {"queue": "turns"},
    "memories.tasks.read_turns_with_llm": {"queue": "llm"},
}
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
# A worker's threads for each queue.
JIDE_LANES = {"turns": 4, "llm": 8, "sweeps": 1}

_level = os.environ.get("JIDE_LOG_LEVEL", "").upper() or "WARNING"
if _level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise SetupError("JIDE_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"wordless": {"()": "config.logs.WordlessFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "wordless"}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        # Only Jide's own packages get chattier: a library's debug lines hold request bodies.
        **{name: {"level": _level} for name in ("config", "portal", "memories", "characters", "language")},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
