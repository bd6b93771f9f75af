from datetime import timedelta

import pytest
from celery import current_app
from django.contrib.sessions.models import Session
from django.db.models import F, Sum
from django.utils import timezone
from django_celery_beat.models import PeriodicTask

from memories.consolidate import heartbeats, runs, tasks
from memories.consolidate.schedules import JOBS, install_default_schedules
from memories.erase import erase_bonds
from memories.models import Bond, Memory, Tally, Turn
from memories.models.runs import Run, RunItem
from memories.tasks import read_waiting
from tests.consolidation.stories import LUNCH, tell, tell_daily


@pytest.fixture
def three(english):
    """Three players who have each had the same lunch three times, and have gone quiet."""
    plays = [english.api.play("wren", name) for name in "abc"]
    for play in plays:
        tell_daily(play, [LUNCH] * 3)
    Bond.objects.update(changed_at=timezone.now() - timedelta(hours=1))
    return plays


def start_without_sending(play):
    return runs.start_run(play.api.game, [play.bond.pk], cause=Run.Cause.BY_HAND)


def test_a_sweep_takes_only_bonds_that_changed_and_went_quiet(three, at_once, monkeypatch):
    monkeypatch.setattr(runs, "WAVE", 1)
    three[0].say("hi")
    tasks.sweep_quiet()
    tasks.sweep_quiet()
    run = Run.objects.get()
    assert (run.total, run.done, run.counts["merged"]) == (2, 2, 4) and run.finished_at
    assert [play.bond.changed_at is None for play in three] == [False, True, True]


def test_a_bond_that_is_never_quiet_still_has_its_turn(english, at_once):
    tell(english, *LUNCH)
    Bond.objects.update(created_at=F("created_at") - timedelta(days=2))
    tasks.sweep_quiet()
    assert Run.objects.get().done == 1


def test_one_failing_bond_stops_no_other_and_can_be_retried(three, at_once):
    broken = Memory.objects.filter(bond=three[0].bond)
    broken.update(factors={"dumplings": 1})
    tasks.sweep_quiet()
    tasks.sweep_quiet()
    run = Run.objects.get()
    (item,) = run.items.all()
    assert (run.done, run.failed, item.bond_id) == (2, 1, three[0].bond.pk) and broken.count() == 3
    assert item.error.startswith("TypeError (memories.") and "dumplings" not in item.error

    broken.update(factors={"consequence": 2})
    retry = Run.objects.get(pk=runs.retry_failed(run).pk)
    assert (retry.done, retry.failed, retry.counts["merged"]) == (1, 0, 2)


def test_a_task_delivered_twice_counts_once(three):
    run = start_without_sending(three[0])
    item = run.items.get().pk
    tasks.consolidate_bond(item)
    tasks.consolidate_bond(item)
    run.refresh_from_db()
    assert (run.done, run.counts["merged"]) == (1, 2)


def test_a_run_whose_messages_were_lost_is_resumed_and_gives_up_on_a_crasher(three):
    lost, gone, crasher = map(start_without_sending, three)
    erase_bonds(Bond.objects.filter(pk=three[1].bond.pk))
    crasher.items.update(attempts=runs.MAX_ATTEMPTS)
    assert runs.sweep(Run.Cause.QUIET) == []
    Run.objects.update(moved_at=timezone.now() - 2 * runs.STALLED)
    tasks.resume_runs()
    outcomes = Run.objects.exclude(finished_at=None).order_by("pk").values_list("pk", "done", "failed")
    assert list(outcomes) == [(lost.pk, 1, 0), (gone.pk, 1, 0), (crasher.pk, 0, 1)]
    assert RunItem.objects.get().error == runs.CRASHED


def test_new_goals_start_a_run_and_palace_edits_do_not(english, at_once):
    tell(english, *LUNCH)
    tasks.sweep_redesigned()
    english.api.call("POST", "/characters/wren/palace", {"content": "I was born in the lamp room."})
    tasks.sweep_redesigned()
    assert not Run.objects.exists()
    english.api.character("wren", name="Wren", goals=["see that the player eats lunch"])
    tasks.sweep_redesigned()
    tasks.sweep_redesigned()
    assert Run.objects.get().counts["rescored"] == 1


def test_an_idle_bonds_turns_are_cleared_on_time_unless_unread(english, at_once):
    tell_daily(english, [LUNCH] * 2)
    english.consolidate()
    Turn.objects.update(arrived_at=timezone.now() - timedelta(days=31))
    Turn.objects.filter(pk=Turn.objects.latest("pk").pk).update(state=Turn.State.UNREAD)
    tasks.sweep_expiring()
    tasks.sweep_expiring()
    assert Run.objects.get().counts["turns_cleared"] == 1


def test_a_restart_leaves_edited_schedules_alone(db):
    install_default_schedules()
    assert set(PeriodicTask.objects.values_list("task", flat=True)) == set(JOBS) <= set(current_app.tasks)
    reading = PeriodicTask.objects.get(task=read_waiting.name)
    assert reading.schedule.run_every == timedelta(seconds=10) and reading.expire_seconds
    PeriodicTask.objects.filter(pk=reading.pk).update(name="Mine", enabled=False)
    before = list(PeriodicTask.objects.order_by("pk").values())
    install_default_schedules()
    assert list(PeriodicTask.objects.order_by("pk").values()) == before


def test_a_heartbeat_vouches_for_the_workers_but_not_for_beat(db):
    tasks.heartbeat()
    now = timezone.now()
    assert {pulse.source for pulse in heartbeats.pulses(now) if pulse.alive} == {"turns", "llm", "sweeps"}
    assert not any(pulse.alive for pulse in heartbeats.pulses(now + heartbeats.SILENT_AFTER))


def test_pruning_drops_old_records_and_keeps_the_totals(api):
    now = timezone.now()
    for age in (0, 500, 600):
        then = now - timedelta(days=age, minutes=-5)
        Tally.objects.create(game=api.game, date=then.date(), measure="written", count=1)
        Run.objects.create(game=api.game, total=0, finished_at=then)
        Session.objects.create(session_key=str(age), expire_date=then)
    tasks.prune()
    assert (Run.objects.count(), Session.objects.count(), Tally.objects.count()) == (1, 1, 2)
    assert Tally.objects.aggregate(Sum("count")) == {"count__sum": 3}
