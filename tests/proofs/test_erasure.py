"""After an erase the words are nowhere, and nothing brings them back."""

import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery.app.task import Task
from django.core.cache import cache
from django.db import connection

from memories.erase import ledger
from memories.models import Turn
from memories.remember import read_bond
from memories.turns import NewTurn, post_turns
from tests.play import holding, on_day, tables_holding
from tests.portal.visitor import Visitor
from tests.proofs.contents import contents

CODE = "60418823"
LINE = f"I keep my savings in a tin, and its lock opens with {CODE}."


def told(play):
    """The ids of the memories that came of the line."""
    ids = [memory["id"] for memory in play.from_turn("told")]
    assert ids
    return ids


def erase_memories(play):
    play.call("POST", "/erase", {"ids": told(play)})


def erase_in_the_portal(play):
    visitor = Visitor(play)
    visitor.post("", q=CODE)
    visitor.confirm(visitor.post("erase", memories=told(play)))


def correct_them(play):
    for memory in told(play):
        play.send("PATCH", f"/memories/{memory}", {"text": "The player saves up."})


WAYS = {
    "memories": erase_memories,
    "portal": erase_in_the_portal,
    "correction": correct_them,
    "clear": lambda play: play.call("POST", "/clear"),
    "clear all": lambda play: play.api.call("POST", "/players/p1/clear"),
    "bond": lambda play: play.call("DELETE", ""),
    "player": lambda play: play.api.call("DELETE", "/players/p1"),
}


def confide(play):
    play.say(LINE, id="told")
    play.say(f"{CODE}? I shall not breathe a word.", "character", id="echo")
    play.tool("memory_commit", triplets=[{"subject": "tin", "relation": "opens with", "object": CODE}])
    play.tool("task_create", task_id="tin", description=f"Try {CODE} on the tin", info_nodes=["tin"])
    assert CODE in play.recall("What opens my tin?")["context"]


@pytest.mark.parametrize("erase", WAYS.values(), ids=WAYS)
def test_the_words_are_in_no_table_queue_cache_or_log_and_do_not_return(
    english, erase, caplog, monkeypatch, django_capture_on_commit_callbacks
):
    for package in ("config", "portal", "memories", "characters", "language", "django"):
        caplog.set_level(logging.DEBUG, package)
    queued = []
    monkeypatch.setattr(
        Task, "apply_async", lambda task, args=(), kwargs=None, **_: queued.append((task, args, kwargs))
    )
    confide(english)
    with django_capture_on_commit_callbacks(execute=True):
        english.post([{"speaker": "character", "text": f"Was it {CODE}?", "at": on_day(0)}], wait=False)
    assert queued

    erase(english)
    assert tables_holding(CODE) == []
    for task, args, kwargs in list(queued):  # the job that was in flight
        task(*args, **kwargs or {})
    english.say(LINE, id="told")
    english.say(f"{CODE}? I shall not breathe a word.", "character", id="echo")
    english.consolidate()

    assert tables_holding(CODE) == []
    recalled = english.recall("What opens my tin?")
    for place in (recalled, queued, caplog.text, cache._cache, ledger.path().read_text()):
        assert CODE not in str(place)


@pytest.mark.parametrize("way", ["memories", "correction", "clear all", "player"])
def test_a_failure_midway_erases_nothing(english, chinese, way, monkeypatch):
    confide(english)
    chinese.say("我昨天在河边放了风筝。")
    # The last bond's entry, so that an erasure of several has already done the first.
    last, append = (chinese if way in ("clear all", "player") else english).bond.uid, ledger.append

    def full_disk(entry):
        if entry.uid == last:
            raise OSError("No space left on device")
        append(entry)

    monkeypatch.setattr(ledger, "append", full_disk)
    before = contents("memories")
    with pytest.raises(OSError, match="No space"):
        WAYS[way](english)
    assert contents("memories") == before


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("way", ["memories", "player"])
def test_an_erase_during_an_llm_call_wins(english, way, request):
    english.say(LINE, id="told")
    llm = request.getfixturevalue("llm")
    remark = "That tin is under the stairs."
    note = {
        "quote": remark,
        "kind": "event",
        "text": f"The tin that {CODE} opens is under the stairs.",
        "importance": 6,
    }

    def erase_then_answer(body):
        """Runs on the model's thread, with a connection of its own, while the reader waits."""
        try:
            WAYS[way](english)
        finally:
            connection.close()
        return {"lines": [{"line": 1, "memories": [note]}]}

    llm.script(erase_then_answer, {"lines": [{"line": 1, "memories": []}]})
    english.say(remark)
    assert CODE in llm.prompt(0) and all(CODE not in llm.prompt(n) for n in range(1, len(llm.requests)))
    assert tables_holding(CODE) == [] and not Turn.objects.filter(state=Turn.State.UNREAD).exists()


@pytest.mark.django_db(transaction=True)
def test_erasing_races_with_reading_and_consolidation(english):
    confide(english)
    bond = post_turns(english.bond, [NewTurn("character", f"I still know it: {CODE}.")])

    def alone(work):
        try:
            work()
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(alone, [lambda: read_bond(bond.pk), english.consolidate, lambda: erase_memories(english)]))
    assert tables_holding(CODE) == []


def test_a_memory_from_another_clause_of_the_same_line_stays(english, llm):
    clauses = {
        "I planted a plum tree": "The player planted a plum tree.",
        f"my locker code is {CODE}": f"The player's locker code is {CODE}.",
    }
    notes = [{"quote": quote, "kind": "event", "text": text, "importance": 4} for quote, text in clauses.items()]
    llm.script({"lines": [{"line": 1, "memories": notes}]})
    english.say(", and ".join(clauses))
    english.call("DELETE", f"/memories/{holding(CODE, english.memories())[0]['id']}")
    assert tables_holding(CODE) == [] and holding("plum", english.memories())


def test_an_echo_goes_even_if_it_repeats_a_part_of_the_line_that_no_memory_picked_up(english, llm):
    note = {
        "quote": "I keep my savings in a tin",
        "kind": "fact",
        "text": "The player saves in a tin.",
        "importance": 5,
    }
    llm.script({"lines": [{"line": 1, "memories": [note]}]}, {"lines": [{"line": 1, "memories": []}]})
    english.say(LINE, id="told")
    english.say(f"{CODE}, got it.", "character")
    erase_memories(english)
    assert tables_holding(CODE) == []


def test_the_characters_answer_that_was_still_on_its_way_is_not_stored(english):
    english.say(LINE, id="told")
    erase_memories(english)
    english.say(f"{CODE}, got it.", "character")
    assert tables_holding(CODE) == []


def test_said_again_under_a_new_id_it_is_remembered_again(english):
    english.say(LINE, id="told")
    erase_memories(english)
    assert english.from_turn(english.say(LINE))


def test_the_planners_statistics_never_sample_the_words(english):
    confide(english)
    english.say("I planted a plum tree yesterday.")
    english.tool("memory_commit", triplets=[{"subject": "plum tree", "relation": "needs", "object": "water"}])
    with connection.cursor() as cursor:
        cursor.execute("analyze memories_turn, memories_excerpt, memories_memory, memories_triple, memories_task")
        cursor.execute("select s::text from pg_stats s where starts_with(tablename, 'memories_')")
        samples = cursor.fetchall()
    assert samples and CODE not in str(samples)
