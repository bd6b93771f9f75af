import argparse
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from characters.keys import create_key
from characters.models import ApiKey, Game


class Command(BaseCommand):
    help = "Print a new API key for a game, creating the game if it is new."
    requires_system_checks = ()

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("game", type=str.strip, help="The game's name.")
        parser.add_argument("--label", default="", help="What the key is for, as the admin shows it.")

    def handle(self, *args: Any, game: str, label: str, **options: Any) -> None:
        try:
            Game(name=game).clean_fields()
            ApiKey(label=label).clean_fields(exclude=["game", "prefix", "digest"])
        except ValidationError as error:
            raise CommandError("; ".join(f"{name}: {why[0]}" for name, why in error.message_dict.items())) from error
        found, created = Game.objects.get_or_create(name=game)
        if created:
            self.stderr.write(f"Created the game {game}.", style_func=str)
        self.stdout.write(create_key(found, label=label))
