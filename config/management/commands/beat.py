from typing import Any

from config.services.command import ServiceCommand, beat_service


class Command(ServiceCommand):
    help = "Run only Celery beat, which starts the scheduled jobs. One is enough."

    def handle(self, *args: Any, **options: Any) -> None:
        self.run_alone(beat_service(), with_models=False)
