"""Which bonds have something to do. Each question is answered from an index, so idle bonds cost nothing."""

import hashlib
from datetime import datetime, timedelta

from django.db.models import Q
from django.db.models.functions import Coalesce

from characters.models import Character, Game
from memories.consolidate.retention import expired
from memories.models import Bond, Turn
from memories.models.runs import OutlookMark
from memories.turns import QUIET_GAP

# A bond that is never quiet still has its turn.
LONGEST_WAIT = timedelta(days=1)


def quiet_bonds(game: Game, now: datetime) -> set[int]:
    """Those that have changed, and whose conversation is over."""
    changed = Bond.objects.filter(character__game=game, changed_at__isnull=False)
    ready = Q(changed_at__lt=now - QUIET_GAP) | Q(last__lt=now - LONGEST_WAIT)
    return set(changed.alias(last=Coalesce("consolidated_at", "created_at")).filter(ready).values_list("pk", flat=True))


def redesigned_bonds(game: Game, now: datetime) -> set[int]:
    """Those last scored before their character came to care about what she does now."""
    marks = OutlookMark.objects.filter(character__game=game).in_bulk()
    bonds: set[int] = set()
    for character in game.characters.all():
        mark, digest = marks.get(character.pk), _outlook_digest(character)
        if mark is None or mark.digest != digest:
            fields = {"digest": digest, "since_revision": character.revision}
            mark, _ = OutlookMark.objects.update_or_create(character=character, defaults=fields)
        bonds.update(character.bonds.filter(scored_revision__lt=mark.since_revision).values_list("pk", flat=True))
    return bonds


def expiring_bonds(game: Game, now: datetime) -> set[int]:
    turns = expired(Turn.objects.filter(bond__character__game=game), game, now)
    return set(turns.values_list("bond", flat=True).distinct())


def pending_bonds(game: Game, now: datetime) -> set[int]:
    """All of the above, with no wait for quiet."""
    return quiet_bonds(game, now + QUIET_GAP) | redesigned_bonds(game, now) | expiring_bonds(game, now)


def _outlook_digest(character: Character) -> str:
    outlook = (character.goals, character.concerns, character.description, character.style)
    return hashlib.sha256(repr(outlook).encode()).hexdigest()
