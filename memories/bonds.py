"""Finding, making and locking bonds."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from characters.models import Character, Game
from characters.sql import Query, rows
from memories.models import Bond, Player

# A query for a bond ends in these joins to a character `c`, and hands these models to `bond_of`.
TO_BOND = """left join memories_player p on p.game_id = c.game_id and p.external_id = %(player)s and not p.is_sandbox
    left join memories_bond b on b.character_id = c.id and b.player_id = p.id
    where c.external_id = %(character)s"""
BOND_PARTS: dict[str, Any] = {"c": Character, "p": Player, "b": Bond}
_FIND = Query(f"select {{columns}} from characters_character c {TO_BOND} and c.game_id = %(game)s", **BOND_PARTS)
_STATE = [field.attname for field in Bond._meta.concrete_fields if not (field.primary_key or field.is_relation)]
_LOCK = f"""update memories_bond set revision = revision + 1, changed_at = %(now)s where id = %(id)s
            returning {", ".join(_STATE)}"""


class BondGoneError(Http404):
    """The bond was erased while this was under way."""


def find_bond(game: Game, character_id: str, player_id: str) -> Bond:
    """The bond of the game's own ids. One that does not exist yet comes back unsaved, with default values."""
    found = _FIND.all(game=game.pk, character=character_id, player=player_id)
    if not found:
        raise Http404("No such character.")
    return bond_of(game, player_id, *found[0])


def bond_of(game: Game, player_id: str, character: Character, player: Player | None, bond: Bond | None) -> Bond:
    bond = bond or Bond()
    bond.character, bond.player = character, player or Player(external_id=player_id)
    bond.character.game = bond.player.game = game
    return bond


def load_bond(bond_id: int) -> Bond:
    bond = Bond.objects.select_related("character__game", "player").filter(pk=bond_id).first()
    if bond is None:
        raise BondGoneError
    return bond


def saved(bond: Bond) -> Bond:
    """The same bond, in the database. A player and a bond come into being with their first write."""
    if bond.pk:
        return bond
    with transaction.atomic():
        player = save_player(bond.character.game, bond.player.external_id)
        stored, _ = Bond.objects.get_or_create(
            character=bond.character, player=player, defaults={"scored_revision": bond.character.revision}
        )
    stored.character, stored.player = bond.character, player
    return stored


@transaction.atomic
def save_player(game: Game, external_id: str, **fields: Any) -> Player:
    # Erasing a player takes the same lock, so no bond can appear behind its back.
    player, _ = Player.objects.select_for_update(no_key=True).get_or_create(game=game, external_id=external_id)
    for name, value in fields.items():
        setattr(player, name, value)
    player.save(update_fields=list(fields))
    return player


@contextmanager
def locked(bond: Bond) -> Iterator[None]:
    """A transaction that holds the bond's lock. Every writer starts here.

    `bond` is refreshed and has a new revision, which the writer stamps on each turn, memory and excerpt that it adds
    or changes. A writer that removes or moves rows, or changes a turn or excerpt, calls `reshape` instead.
    """
    with transaction.atomic():
        state = rows(_LOCK, {"id": bond.pk, "now": timezone.now()})
        if not state:
            raise BondGoneError
        bond.__dict__.update(zip(_STATE, state[0], strict=True))
        yield


def reshape(bond: Bond) -> None:
    """Void every cached index of the locked bond, and every reading that is under way."""
    bond.reshaped = bond.revision
    bond.save(update_fields=["reshaped"])
