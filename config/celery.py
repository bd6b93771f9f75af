import os
import sys
import time
from typing import Any

from celery import Celery, signals
from kombu.exceptions import OperationalError

SLOW_SECONDS = 0.5
REST_SECONDS = 10


class App(Celery):
    """A broker that hangs costs one request its timeout, not every request. The sweeps find what was not sent."""

    _resting_until = 0.0

    def send_task(self, *args: Any, **options: Any) -> Any:
        began = time.monotonic()
        if began < self._resting_until:
            raise OperationalError("The broker has stopped answering.")
        try:
            return super().send_task(*args, **options)
        except Exception:
            if time.monotonic() - began > SLOW_SECONDS:
                self._resting_until = time.monotonic() + REST_SECONDS
            raise


# Django's system checks belong to `jide check`, not to every start of a worker.
os.environ["CELERY_SKIP_CHECKS"] = "1"

# Celery puts the current folder first on the path, where any stray file could stand in for a library.
_path = list(sys.path)
app = App("jide")
sys.path[:] = _path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: Any) -> None:
    """Celery sets up its own handlers unless this signal has a receiver."""
