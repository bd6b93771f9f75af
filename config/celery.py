from typing import Any

from celery import Celery, signals

app = Celery("jide")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: Any) -> None:
    """Celery sets up its own handlers unless this signal has a receiver."""
