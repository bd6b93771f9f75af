"""What sign-in links and sessions have in common: a random secret, stored hashed, that expires."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from characters.keys import digest_of
from memories.models import Bond, Player
from portal.models import Pass


@dataclass(frozen=True)
class Visit:
    """All that a valid pass opens."""

    held: Pass
    player: Player
    bonds: list[Bond]

    @property
    def zone(self) -> ZoneInfo:
        return self.player.timezone or self.player.game.timezone


def grant(player: Player, kind: Pass.Kind, *, expires_at: datetime) -> str:
    """Make a pass and return its secret. Each new pass clears away the expired ones."""
    Pass.objects.filter(expires_at__lte=timezone.now()).delete()
    # Hexadecimal, because chat apps cut a link short at a trailing dash and read underscores as emphasis.
    secret = secrets.token_hex(24)
    bonds = list(player.bonds.values_list("uid", flat=True))
    Pass.objects.create(digest=digest_of(secret), kind=kind, player=player, bonds=bonds, expires_at=expires_at)
    return secret


def check(secret: str, kind: Pass.Kind) -> Visit | None:
    current = Pass.objects.filter(digest=digest_of(secret), kind=kind, expires_at__gt=timezone.now())
    held = current.select_related("player__game").first() if secret else None
    if held is None:
        return None
    player = held.player
    bonds = list(player.bonds.select_related("character").order_by("id"))
    for bond in bonds:
        bond.character.game = player.game
    return Visit(held, player, bonds) if {bond.uid for bond in bonds}.issuperset(held.bonds) else None
