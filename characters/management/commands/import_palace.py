from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from characters.files import LARGEST_FILE, apply_import, plan_import
from characters.models import Game

SUMMARY = "{id}: {created} created, {updated} updated, {unchanged} unchanged, {removed} removed"


class Command(BaseCommand):
    help = "Import palace JSON, a table, a character card or World Info into a game."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", help="the game's name")
        parser.add_argument("file", type=Path)
        parser.add_argument("--character", default="", help="the id to import into, instead of the file's own")
        parser.add_argument("--replace", action="store_true", help="remove entries that the file lacks")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def handle(self, *, game: str, file: Path, character: str, replace: bool, dry_run: bool, **options: Any) -> None:
        try:
            owner = Game.objects.get(name=game)
            with file.open("rb") as stream:
                plans = plan_import(owner, stream.read(LARGEST_FILE + 1), external_id=character, replace=replace)
            if not dry_run:
                plans = apply_import(owner, plans)
        except Game.DoesNotExist:
            raise CommandError(f"There is no game called {game}. `jide key GAME` creates one.") from None
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except ValidationError as error:
            raise CommandError("\n".join(["Nothing was imported.", *error.messages])) from None
        for plan in plans:
            self.stdout.write(SUMMARY.format(id=plan.character.external_id, **plan.counts()))
            for warning in plan.warnings:
                self.stdout.write(f"  {warning}")
        if dry_run:
            self.stdout.write("This was a dry run: nothing was saved.")
