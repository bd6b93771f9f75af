import argparse
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from characters.models import Game
from config import schema
from config.backup import restore
from config.errors import SetupError
from memories.erase import ledger


class Command(BaseCommand):
    help = "Replace all data with a backup's, then erase again what players have erased since."
    requires_system_checks = ()

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("source", type=Path)
        parser.add_argument(
            "--ledger", type=Path, action="append", default=[], help="An erased.jsonl from another home. Repeatable."
        )
        parser.add_argument("--yes", action="store_true", help="Replace existing data without asking.")

    def handle(self, *args: Any, source: Path, yes: bool, **options: Any) -> None:
        if not (yes or schema.is_empty() or not Game.objects.exists() or _confirmed()):
            raise SetupError("This would replace the data that is here now. Add --yes to do so.")
        erasures = restore(source, ledgers=options["ledger"])
        self.stdout.write(f"Restored. Erasures carried out again: {erasures}.")
        if not ledger.path().exists():
            self.stderr.write(
                f"This home has no {ledger.path().name}. If the backup's home has one, restore again with --ledger."
            )


def _confirmed() -> bool:
    return sys.stdin.isatty() and input("Replace all the data that is here now? [y/N] ").lower() in ("y", "yes")
