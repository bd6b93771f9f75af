import os
import sys
from typing import Any

from celery import Celery, signals

# Django's system checks belong to `jide check`, not to every start of a worker.
os.environ["CELERY_SKIP_CHECKS"] = "1"

# Celery puts the current folder first on the path, where any stray file could stand in for a library.
_path = list(sys.path)
app = Celery("jide")
sys.path[:] = _path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: Any) -> None:
    """Celery sets up its own handlers unless this signal has a receiver."""
