import argparse
import os
from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from config.postgres.connection import require_services_stopped
from config.vectors import reembed
from language.embedder import search_model


class Command(BaseCommand):
    help = "Move every stored vector to another embedding model. If it is stopped, run it again to carry on."
    requires_system_checks = ()

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "model",
            nargs="?",
            help="A Hugging Face name, a folder, or a model at JIDE_EMBEDDER_URL. The default is JIDE_EMBEDDER.",
        )

    def handle(self, *args: Any, model: str | None, **options: Any) -> None:
        require_services_stopped()
        configured = search_model()
        os.environ["JIDE_EMBEDDER"] = model or configured
        with tqdm(unit=" rows", delay=0.1, mininterval=1) as bar:

            def report(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            reembed(report=report)
        self.stdout.write(f"Every vector is from {search_model()}.")
        if search_model() != configured:
            self.stdout.write(f"From now on, run Jide with JIDE_EMBEDDER={search_model()}")
