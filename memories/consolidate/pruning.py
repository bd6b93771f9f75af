"""Keeping Jide's own records from growing for ever."""

from datetime import datetime, timedelta

from django.core.management import call_command
from django.db import transaction
from django.db.models import Sum

from memories.models import Tally
from memories.models.runs import Run

RUNS_KEPT = timedelta(days=30)
DAILY_TALLIES_KEPT = timedelta(days=400)


def prune_records(now: datetime) -> None:
    call_command("clearsessions")
    Run.objects.filter(finished_at__lt=now - RUNS_KEPT).only("pk").delete()
    _fold_tallies(now)


@transaction.atomic
def _fold_tallies(now: datetime) -> None:
    """Old days are added into one, not dropped: the metrics report totals, which must never fall."""
    last = (now - DAILY_TALLIES_KEPT).date()
    old = Tally.objects.filter(date__lte=last)
    totals = list(old.values_list("game", "measure").annotate(Sum("count")))
    old.delete()
    Tally.objects.bulk_create(Tally(game_id=game, date=last, measure=name, count=count) for game, name, count in totals)
