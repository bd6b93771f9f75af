"""Consolidating many bonds. A run's rows are its queue, so it survives a lost message or a dead worker."""

import logging
import traceback
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import asdict
from datetime import datetime, timedelta

from celery import current_app
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from characters.models import Game
from memories.bonds import BondGoneError
from memories.consolidate import due
from memories.consolidate.bond import Counts, Outcome, consolidate
from memories.models.runs import Run, RunItem

logger = logging.getLogger(__name__)

# Bonds are sent off this many at a time, so that a large run holds up no other.
WAVE = 100
# A run that has not moved for this long has lost its messages.
STALLED = timedelta(minutes=5)
# How long sweeps leave a bond alone after it has failed.
REST_AFTER_FAILURE = timedelta(hours=1)
MAX_ATTEMPTS = 3
CRASHED = "The worker stopped"

_FINDERS: dict[str, Callable[[Game, datetime], set[int]]] = {
    Run.Cause.QUIET: due.quiet_bonds,
    Run.Cause.REDESIGN: due.redesigned_bonds,
    Run.Cause.RETENTION: due.expiring_bonds,
}
_ADD_ITEMS = """insert into memories_runitem (run_id, bond_id, attempts, error)
                select %s, bond, 0, '' from unnest(%s::bigint[]) bond"""


def sweep(cause: Run.Cause) -> list[Run]:
    """Start a run in each game that has bonds with this to do."""
    now, runs = timezone.now(), []
    for game in Game.objects.order_by("pk"):
        if bonds := _FINDERS[cause](game, now):
            spoken_for = Q(error="") | Q(run__moved_at__gt=now - REST_AFTER_FAILURE)
            bonds -= set(RunItem.objects.filter(spoken_for, run__dry_run=False).values_list("bond", flat=True))
        if bonds:
            runs.append(start_run(game, bonds, cause=cause))
    return runs


@transaction.atomic
def start_run(game: Game, bonds: Collection[int], *, cause: str, dry_run: bool = False, by: User | None = None) -> Run:
    finished_at = None if bonds else timezone.now()
    run = game.runs.create(cause=cause, dry_run=dry_run, started_by=by, total=len(bonds), finished_at=finished_at)
    with connection.cursor() as cursor:
        cursor.execute(_ADD_ITEMS, [run.pk, sorted(bonds)])
    # If the broker is down, the run stalls and is resumed.
    transaction.on_commit(lambda: _send("send_wave", run.pk, 0), robust=True)
    return run


def retry_failed(run: Run, *, by: User | None = None) -> Run:
    bonds = list(run.items.exclude(error="").values_list("bond", flat=True))
    return start_run(run.game, bonds, cause=Run.Cause.RETRY, dry_run=run.dry_run, by=by)


def resume_stalled() -> None:
    for run in Run.objects.filter(finished_at=None, moved_at__lt=timezone.now() - STALLED):
        send_wave(run.pk, after=0)


def send_wave(run_id: int, *, after: int) -> None:
    waiting = RunItem.objects.filter(run=run_id, error="", pk__gt=after).order_by("pk")
    items = list(waiting.values_list("pk", flat=True)[:WAVE])
    Run.objects.filter(pk=run_id).update(moved_at=timezone.now())
    for item in items:
        _send("consolidate_bond", item)
    if len(items) == WAVE:
        _send("send_wave", run_id, items[-1])


def work_on(item_id: int) -> None:
    """Consolidate one of a run's bonds. A failure is recorded, and goes no further."""
    waiting = RunItem.objects.filter(pk=item_id, error="")
    item = waiting.select_related("run").first()
    if item is None:
        return
    if item.attempts >= MAX_ATTEMPTS:
        _fail(item, CRASHED)
        return
    # Counted beforehand, so that a bond that kills its worker is given up on too.
    waiting.update(attempts=F("attempts") + 1)
    try:
        with transaction.atomic():
            outcome = _consolidate_unless_gone(item)
            if waiting.delete()[0]:
                _advance(item.run_id, done=1, counts=outcome.counts)
    except Exception as error:
        logger.exception("Could not consolidate bond %s", item.bond_id)
        _fail(item, _describe(error))
        return
    if outcome.to_polish:
        _send("polish_summaries", item.bond_id, outcome.to_polish, queue="llm")


def _consolidate_unless_gone(item: RunItem) -> Outcome:
    try:
        return consolidate(item.bond_id, dry_run=item.run.dry_run)
    except BondGoneError:
        return Outcome(Counts(), [])


@transaction.atomic
def _fail(item: RunItem, error: str) -> None:
    if RunItem.objects.filter(pk=item.pk, error="").update(error=error[:200]):
        _advance(item.run_id, failed=1, counts=Counts())


def _advance(run_id: int, *, counts: Counts, done: int = 0, failed: int = 0) -> None:
    run = Run.objects.select_for_update(no_key=True).get(pk=run_id)
    run.done, run.failed, run.moved_at = run.done + done, run.failed + failed, timezone.now()
    run.counts = dict(Counter(run.counts) + Counter(asdict(counts)))
    if run.done + run.failed == run.total:
        run.finished_at = run.moved_at
    run.save()


def _describe(error: Exception) -> str:
    """Without its message, which may quote a player."""
    frames = [(frame.f_globals.get("__name__", ""), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    module, line = [place for place in frames if place[0].startswith("memories.")][-1]
    return f"{type(error).__name__} ({module}:{line})"


def _send(task: str, *ids: object, **options: str) -> None:
    current_app.tasks[f"memories.consolidate.tasks.{task}"].apply_async(ids, **options)
