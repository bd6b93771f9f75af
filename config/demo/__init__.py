"""The demo game: three characters, and a month of one player's history put through the real pipeline."""

import json
import shlex
import sys
import tomllib
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from importlib.resources import files
from zoneinfo import ZoneInfo

from django.db import transaction

from characters.editing import revised_entry, save_character, write_palace
from characters.keys import create_key, digest_of
from characters.models import ApiKey, Game, PalaceEntry
from config.credentials import Credentials
from memories.bonds import find_bond, save_player, saved
from memories.consolidate.bond import consolidate
from memories.models import Bond
from memories.remember import read_bond
from memories.turns import NewTurn, post_turns
from memories.working.tools import TOOLS
from portal.links import issue_link

GAME = "雾汀港 Mistwharf"
CHARACTERS = ("wandeng", "libo", "marit")
PLAYER, PLAYER_NAME = "momo", "Momo"
ZONE = ZoneInfo("Asia/Shanghai")
DUSK = time(18, 30)
QUESTION = "What do I do for a living?"
LINK_LIFE = timedelta(hours=12)

_FILES = files(__package__)


def add_demo() -> None:
    """Once a home: a demo that the operator has deleted stays deleted."""
    credentials = Credentials.load()
    if credentials.demo_key or Game.objects.filter(name=GAME).exists():
        return
    print("Adding the demo game", file=sys.stderr)
    with transaction.atomic():
        game = Game.objects.create(name=GAME, timezone=ZONE)
        save_player(game, PLAYER, name=PLAYER_NAME)
        for name in CHARACTERS:
            _add_character(game, name)
        credentials.demo_key = create_key(game, label="Demo")
    credentials.save()


def demo_lines(url: str) -> list[str]:
    key = Credentials.load().demo_key
    held = ApiKey.objects.filter(digest=digest_of(key), revoked_at=None).first()
    if held is None:
        return []
    lines = []
    if player := held.game.players.filter(external_id=PLAYER).first():
        link = issue_link(player, base_url=url, life=LINK_LIFE)
        lines += [f"Portal:   {link.url} (signs in once, as the demo's player)"]
    address = f"{url}/api/v1/characters/marit/players/{PLAYER}/recall"
    headers = ["-H", f"Authorization: Bearer {key}", "-H", "Content-Type: application/json"]
    curl = shlex.join(["curl", address, *headers, "-d", json.dumps({"text": QUESTION})])
    return [*lines, "", "Ask what Marit remembers:", curl]


def _add_character(game: Game, name: str) -> None:
    fields = tomllib.loads(_FILES.joinpath(f"characters/{name}.toml").read_text("utf-8"))
    entries, calls = fields.pop("palace"), fields.pop("tool_calls", [])
    character = save_character(game, name, **fields)
    write_palace(character, added=[revised_entry(PalaceEntry(character=character), **entry) for entry in entries])
    bond = saved(find_bond(game, name, PLAYER))
    for turns in _conversations(name):
        _play(bond, turns)
    for call in calls:
        TOOLS[call.pop("tool")].model_validate(call).call(bond, public=False)


def _play(bond: Bond, turns: list[NewTurn]) -> None:
    post_turns(bond, turns)
    read_bond(bond.pk)
    consolidate(bond.pk)


def _conversations(name: str) -> Iterator[list[NewTurn]]:
    """In a history file, "# 3" starts the conversation of three days ago."""
    dusk = datetime.combine(datetime.now(ZONE).date(), DUSK, ZONE)
    for block in _FILES.joinpath(f"history/{name}.txt").read_text("utf-8").split("# ")[1:]:
        days_ago, *lines = block.splitlines()
        began = dusk - timedelta(days=int(days_ago))
        spoken = (line.split(": ", 1) for line in lines)
        yield [NewTurn(speaker, text, at=began + timedelta(minutes=n)) for n, (speaker, text) in enumerate(spoken)]
