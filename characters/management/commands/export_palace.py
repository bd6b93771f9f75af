from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from characters.files import EXPORTS
from characters.models import Character


class Command(BaseCommand):
    help = "Write a character's palace to a .json or .xlsx file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", help="the game's name")
        parser.add_argument("character", help="the character's id")
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, *, game: str, character: str, file: Path, overwrite: bool, **options: Any) -> None:
        export = EXPORTS.get(file.suffix.lower().lstrip("."))
        if export is None:
            raise CommandError("The file's name must end in .json or .xlsx.")
        try:
            data = export(Character.objects.get(game__name=game, external_id=character))
            with file.open("wb" if overwrite else "xb") as stream:
                stream.write(data)
        except Character.DoesNotExist:
            raise CommandError(f"There is no character {character} in a game called {game}.") from None
        except FileExistsError:
            raise CommandError(f"{file} exists. Add --overwrite to replace it.") from None
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
