import argparse
from typing import Any

from config.services.command import ServiceCommand, add_web_arguments, web_service


class Command(ServiceCommand):
    help = "Run only the web server. Any number may share a database."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_web_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.run_alone(web_service(options))
