import argparse
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from config import schema
from config.backup import back_up, backup_folder
from config.errors import SetupError


class Command(BaseCommand):
    help = "Write everything to one file, and print its path. Jide can keep running."
    requires_system_checks = ()

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("target", nargs="?", type=Path, help="A file or folder, instead of the backup folder.")

    def handle(self, *args: Any, target: Path | None, **options: Any) -> None:
        if schema.is_empty():
            raise SetupError("This database is empty. Is JIDE_HOME or DATABASE_URL the one that Jide runs with?")
        path, expires_at = back_up(target and target.resolve())
        who = "Jide deletes it" if path.parent == backup_folder() else "Delete it yourself"
        self.stderr.write(f"{who} on {expires_at:%Y-%m-%d}, as players are promised.", style_func=str)
        self.stdout.write(str(path))
