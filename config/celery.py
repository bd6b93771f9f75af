import os
from typing import Any

from celery import Celery, signals

# Django's system checks belong to `jide check`, not to every start of a worker.
os.environ["CELERY_SKIP_CHECKS"] = "1"

app = Celery("jide")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: Any) -> None:
    """Celery sets up its own handlers unless this signal has a receiver."""
