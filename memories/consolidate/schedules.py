"""The jobs that beat starts, and when it does unless an operator says otherwise."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext_noop as _
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from memories.consolidate import heartbeats


@dataclass(frozen=True)
class Job:
    name: str
    purpose: str
    every: timedelta
    queue: str | None = None


_OWN = "memories.consolidate.tasks"
# By task. These are the only tasks that the admin lets anyone schedule.
JOBS = {
    f"{_OWN}.sweep_quiet": Job(
        _("Consolidate finished conversations"),
        _("Merges, promotes and fades in the bonds that have changed and then been quiet for half an hour."),
        timedelta(minutes=10),
    ),
    f"{_OWN}.sweep_redesigned": Job(
        _("Rescore for changed characters"),
        _("Weighs memories again after a designer changes a character's goals, concerns or temperament."),
        timedelta(minutes=15),
    ),
    f"{_OWN}.sweep_expiring": Job(
        _("Clear old turns"),
        _("Clears the words of turns that are older than their game's retention period."),
        timedelta(hours=6),
    ),
    f"{_OWN}.resume_runs": Job(
        _("Resume interrupted runs"),
        _("Carries on with runs that a restart or a broker outage cut short."),
        timedelta(minutes=5),
    ),
    f"{_OWN}.prune": Job(
        _("Prune records"),
        _("Deletes expired sessions and old runs, and adds up old daily counts."),
        timedelta(hours=6),
    ),
    "memories.tasks.read_waiting": Job(
        _("Read waiting turns"),
        _("Picks up turns that no worker has read."),
        timedelta(seconds=10),
    ),
    f"{_OWN}.heartbeat": Job(
        _("Heartbeat"),
        _("Tells the dashboard that beat and the workers are alive."),
        heartbeats.EVERY,
        queue="turns",
    ),
}
# A job that has waited this long is dropped, so that none pile up while no worker runs. Its next start covers for it.
LEAST_PATIENCE = timedelta(minutes=1)


@transaction.atomic
def install_default_schedules() -> None:
    """Schedule the jobs that have no schedule. What an operator has renamed, retimed or switched off stays so."""
    scheduled = set(PeriodicTask.objects.values_list("task", flat=True))
    for task, job in JOBS.items():
        if task not in scheduled:
            patience = int(max(job.every, LEAST_PATIENCE).total_seconds())
            fields = {"task": task, "interval": _interval(job.every), "queue": job.queue, "expire_seconds": patience}
            PeriodicTask.objects.get_or_create(name=job.name, defaults=fields)


def _interval(length: timedelta) -> IntervalSchedule:
    period = next(unit for unit in ("hours", "minutes", "seconds") if not length % timedelta(**{unit: 1}))
    fields = {"every": length // timedelta(**{period: 1}), "period": period}
    return IntervalSchedule.objects.filter(**fields).first() or IntervalSchedule.objects.create(**fields)
