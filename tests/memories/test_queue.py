import uuid
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from memories import tasks
from memories.models import Bond, Turn
from memories.readers import builtin
from memories.remember import read_bond, retry_set_aside
from memories.turns import NewTurn, post_turns
from tests.play import holding, tables_holding

LINES = ["I caught a pike today.", "I lost my poison ring today.", "I bought a wool hat today."]


@pytest.fixture
def unread(english):
    return post_turns(english.bond, [NewTurn("player", text) for text in LINES])


def break_reader(monkeypatch, error):
    real = builtin.read

    def read(passage, embeddings):
        if any("poison" in line.text for line in passage.lines):
            raise error
        return real(passage, embeddings)

    monkeypatch.setattr(builtin, "read", read)


def test_a_turn_that_always_fails_is_set_aside_and_can_be_retried(english, unread, monkeypatch):
    with monkeypatch.context() as patch:
        break_reader(patch, KeyError("poison"))
        read_bond(unread.pk)
    assert [(t.state, t.failure) for t in Turn.objects.order_by("id")][1:] == [("set_aside", "KeyError"), ("read", "")]
    assert len(english.memories()) == 2 and holding("hat", english.recall("What did I buy?")["memories"])
    retry_set_aside(Turn.objects.all())
    read_bond(unread.pk)
    assert "ring" in english.recall("What did I lose?")["memories"][0]["text"]


def test_an_outage_counts_against_no_turn(unread, monkeypatch):
    break_reader(monkeypatch, OperationalError())
    with pytest.raises(OperationalError):
        read_bond(unread.pk)
    assert set(Turn.objects.values_list("state", "attempts")) == {("unread", 0)} and Bond.objects.get().lease is None


def test_the_sweep_reads_a_dead_readers_bond_once_its_lease_ends(english, unread, django_capture_on_commit_callbacks):
    def sweep(lease_left):
        Bond.objects.update(lease=uuid.uuid4(), leased_until=timezone.now() + lease_left)
        with django_capture_on_commit_callbacks(execute=True):
            tasks.read_waiting()
        return len(english.memories())

    Turn.objects.update(arrived_at=timezone.now() - timedelta(hours=1))
    assert (sweep(timedelta(hours=1)), sweep(timedelta(hours=-1))) == (0, 3)


def test_a_reading_is_dropped_when_a_turn_is_taken_back_meanwhile(english, unread, monkeypatch):
    real = builtin.read

    def read(passage, embeddings):
        if poison := Turn.objects.filter(text__contains="poison").first():
            english.call("DELETE", f"/turns/{poison.external_id}")
        return real(passage, embeddings)

    monkeypatch.setattr(builtin, "read", read)
    read_bond(unread.pk)
    assert len(english.memories()) == 2 and tables_holding("poison") == []
