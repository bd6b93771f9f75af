"""The sentences that Jide itself writes into prompts and records, one file a language."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from language.retell import player_name
from language.script import LANGUAGES
from memories.models import Bond


@cache
def wording(language: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8"))


@cache
def sign(name: str) -> re.Pattern[str]:
    return re.compile("|".join(wording(language)["signs"][name] for language in LANGUAGES))


def has_sign(name: str, folded_text: str) -> bool:
    return sign(name).search(folded_text) is not None


def names_of(bond: Bond, language: str) -> dict[str, str]:
    return {"player": player_name(bond.player.name, language), "character": bond.character.name}
