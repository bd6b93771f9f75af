"""Signs of life. Beat notes each heartbeat that it sends, and a worker each one that it takes from a queue."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings

from memories.models.runs import Heartbeat

BEAT = "beat"
EVERY = timedelta(seconds=30)
# Allows for a few that are missed, or that wait behind other work.
SILENT_AFTER = 4 * EVERY


@dataclass(frozen=True)
class Pulse:
    source: str
    at: datetime | None
    alive: bool


def queues() -> list[str]:
    return list(settings.JIDE_LANES)


def note_heartbeat(source: str, now: datetime) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(source, now)], update_conflicts=True, unique_fields=["source"], update_fields=["at"]
    )


def pulses(now: datetime) -> list[Pulse]:
    """Beat's, then each queue's."""
    last = dict(Heartbeat.objects.values_list("source", "at"))
    times = {source: last.get(source) for source in (BEAT, *queues())}
    return [Pulse(source, at, alive=at is not None and now - at < SILENT_AFTER) for source, at in times.items()]
