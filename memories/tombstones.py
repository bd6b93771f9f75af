"""Keyed hashes that let Jide know a turn again without keeping anything of it."""

from collections.abc import Iterable
from uuid import UUID

from django.utils.crypto import salted_hmac

from memories.models import Bond, Tombstone


def text_digest(text: str) -> int:
    return int.from_bytes(_keyed(text)[:8], signed=True)


def id_stone(bond: Bond, turn_id: str) -> UUID:
    """Stops this id, whatever its text."""
    return _stone(bond, turn_id, "")


def line_stone(bond: Bond, turn_id: str, digest: int) -> UUID:
    """Stops this id with this text only, so that a fresh start may use its ids again."""
    return _stone(bond, turn_id, str(digest))


def bury(stones: Iterable[UUID]) -> None:
    Tombstone.objects.bulk_create([Tombstone(stone) for stone in stones], ignore_conflicts=True, batch_size=5000)


def buried(stones: Iterable[UUID]) -> set[UUID]:
    return set(Tombstone.objects.filter(digest__in=stones).values_list("digest", flat=True))


def _stone(bond: Bond, *parts: str) -> UUID:
    # The game's own ids, because the stone must still hold when the bond has been erased and made again.
    names = (str(bond.character.game_id), bond.character.external_id, bond.player.external_id, *parts)
    return UUID(bytes=_keyed("\0".join(names))[:16])


def _keyed(value: str) -> bytes:
    return salted_hmac("jide.tombstone", value, algorithm="sha256").digest()
