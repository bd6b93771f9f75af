"""The database and the task queue."""

import os

import dj_database_url

from config.home import home
from config.postgres import cluster

if _url := os.environ.get("DATABASE_URL"):
    _database = dj_database_url.parse(_url)
else:
    _database = {
        "ENGINE": "django.db.backends.postgresql",
        "HOST": str(cluster.Cluster(home()).socket_folder),
        "PORT": 5432,
        "USER": cluster.USER,
        "NAME": cluster.DATABASE,
    }
_database["CONN_MAX_AGE"] = None
_database["OPTIONS"] = {"server_side_binding": True, "prepare_threshold": 2, **_database.get("OPTIONS", {})}
DATABASES = {"default": _database}

CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "pgmq://"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "sweeps"
CELERY_TASK_ROUTES = {
    "memories.tasks.read_turns": {"queue": "turns"},
    "memories.tasks.read_waiting": {"queue": "turns"},
    "memories.tasks.read_turns_with_llm": {"queue": "llm"},
}
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
