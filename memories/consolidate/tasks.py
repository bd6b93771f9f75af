"""Celery tasks. Each carries ids alone, and is safe to run twice."""

from typing import Any

from celery import shared_task, signals
from django.utils import timezone

from memories.consolidate import heartbeats, runs
from memories.consolidate.polish import polish
from memories.consolidate.pruning import prune_records
from memories.models.runs import Run


@shared_task
def sweep_quiet() -> None:
    runs.sweep(Run.Cause.QUIET)


@shared_task
def sweep_redesigned() -> None:
    runs.sweep(Run.Cause.REDESIGN)


@shared_task
def sweep_expiring() -> None:
    runs.sweep(Run.Cause.RETENTION)


@shared_task
def resume_runs() -> None:
    runs.resume_stalled()


@shared_task
def send_wave(run_id: int, after: int) -> None:
    runs.send_wave(run_id, after=after)


@shared_task
def consolidate_bond(item_id: int) -> None:
    runs.work_on(item_id)


@shared_task
def polish_summaries(bond_id: int, memory_ids: list[int]) -> None:
    polish(bond_id, memory_ids)


@shared_task
def prune() -> None:
    prune_records(timezone.now())


@shared_task
def heartbeat() -> None:
    """Send a probe down every queue, since each may have a worker of its own."""
    for queue in heartbeats.queues():
        probe.apply_async([queue], queue=queue, expires=heartbeats.SILENT_AFTER.total_seconds())


@shared_task
def probe(queue: str) -> None:
    heartbeats.note_heartbeat(queue, timezone.now())


@signals.beat_init.connect
def watch_beat(**kwargs: Any) -> None:
    """Only inside beat: a heartbeat sent by hand says nothing of its health."""
    signals.after_task_publish.connect(_note_beat, sender=heartbeat.name)


def _note_beat(**kwargs: Any) -> None:
    heartbeats.note_heartbeat(heartbeats.BEAT, timezone.now())
