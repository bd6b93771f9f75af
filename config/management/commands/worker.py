import argparse
from typing import Any

from django.conf import settings

from config.services.command import ServiceCommand, worker_service


class Command(ServiceCommand):
    help = "Run only a Celery worker. Any number may share a database and a broker."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        queues = list(settings.JIDE_LANES)
        parser.add_argument("--queues", nargs="+", choices=queues, default=queues)

    def handle(self, *args: Any, **options: Any) -> None:
        self.run_alone(worker_service(options["queues"]))
