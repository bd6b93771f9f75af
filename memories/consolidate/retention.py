"""Clearing the words of turns that have been kept long enough."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from characters.models import Game
from memories.bonds import reshape
from memories.erase.remove import clear_turns
from memories.models import Bond, Turn


def expired(turns: QuerySet[Turn], game: Game, now: datetime) -> QuerySet[Turn]:
    """By arrival, so that an imported history gets its full term. An unread turn waits for its reader."""
    old = turns.filter(arrived_at__lt=now - timedelta(days=game.retention_days))
    return old.exclude(text="").exclude(state=Turn.State.UNREAD)


def clear_expired(bond: Bond, now: datetime) -> int:
    turns = expired(bond.turns.all(), bond.character.game, now)
    if count := turns.count():
        clear_turns(turns)
        reshape(bond)
    return count


def drop_uncited(bond: Bond) -> None:
    """A cleared turn's row is only there for its excerpts, which go when their memory is forgotten."""
    bond.turns.filter(text="", excerpts=None).only("pk").delete()
