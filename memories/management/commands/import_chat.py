from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.http import Http404
from tqdm import tqdm

from characters.api.base.views import MAX_ID_LENGTH
from characters.models import Game
from memories.bonds import find_bond
from memories.chat.importing import LogImport
from memories.chat.logs import LARGEST_LOG, read_log

SUMMARY = "{stored} stored, {known} already there, {withheld} erased or blocked, {skipped} hidden, empty or not theirs"


class Command(BaseCommand):
    help = "Import a SillyTavern chat log (JSONL) as what a player and a character have said to each other."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", help="the game's name")
        parser.add_argument("character", help="the character's id")
        parser.add_argument("player", help="the player's id")
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--speaker", action="append", default=[], help="the character's name in a log with several; may be repeated"
        )

    def handle(self, *, game: str, character: str, player: str, file: Path, speaker: list[str], **options: Any) -> None:
        if not 0 < len(player) <= MAX_ID_LENGTH or "/" in player:
            raise CommandError(f"A player's id has 1 to {MAX_ID_LENGTH} characters, and no slash.")
        try:
            bond = find_bond(Game.objects.get(name=game), character, player)
            with file.open("rb") as stream:
                moving = LogImport(bond, read_log(stream.read(LARGEST_LOG + 1)), speakers=speaker)
        except Game.DoesNotExist:
            raise CommandError(f"There is no game called {game}. `jide key GAME` creates one.") from None
        except Http404:
            raise CommandError(f"{game} has no character {character}. `jide import_palace` takes its card.") from None
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except ValidationError as error:
            raise CommandError("\n".join(["Nothing was imported.", *error.messages])) from None
        self.stderr.ending, self.stderr.style_func = "", None
        with tqdm(total=len(moving.turns), unit=" messages", file=self.stderr, disable=not options["verbosity"]) as bar:
            for done in moving.run():
                bar.update(done)
        self.stdout.write(SUMMARY.format(**asdict(moving.counts)))
