from django.db import connection, transaction
from django.utils import timezone

from memories.models import Tally

_ADD = """
    insert into memories_tally (game_id, date, measure, count) values (%s, %s, %s, %s)
    on conflict (game_id, date, measure) do update set count = memories_tally.count + excluded.count
"""


def tally(game_id: int, measure: Tally.Measure, count: int = 1) -> None:
    """Count after the commit: all of a game's bonds share the row, so no transaction may hold it."""

    def add() -> None:
        with connection.cursor() as cursor:
            cursor.execute(_ADD, [game_id, timezone.now().date(), measure.value, count])

    if count:
        transaction.on_commit(add, robust=True)
