import json

import pytest

from memories.models import Turn
from memories.turns import MAX_TURN_LENGTH, MAX_TURNS
from tests.play import holding, on_day, tables_holding

KITE = "I flew a red kite on the dunes this morning."


def test_a_posted_turn_is_read_by_the_task(english, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        reply = english.send("POST", "/turns", {"turns": [{"speaker": "player", "text": KITE}]})
        assert reply.status_code == 202 and english.memories() == []
    (memory,) = english.memories()
    assert memory["sources"] == reply.json()["ids"]


def test_one_batch_gives_the_same_memories_as_single_turns(api, english):
    lines = ["I live in Saltmarsh.", KITE, "I moved to Kettle Bay.", KITE, "You're a useless fraud.", "I'm so sorry."]
    turns = [{"id": str(n), "speaker": "player", "text": text, "at": on_day(n // 2)} for n, text in enumerate(lines)]
    other = api.play("wren", "p2")
    english.post(turns)
    for turn in turns:
        other.post([turn])

    def outcome(play):
        state = play.relationship()
        memories = [(m["text"], m["status"], m["importance"], m["sources"]) for m in play.memories()]
        return memories, state["trust"], state["affinity"], [c["resolved"] for c in state["conflicts"]]

    assert outcome(english) == outcome(other)


def test_a_resent_turn_changes_nothing(english):
    english.say(KITE, id="a")
    before = english.memories()
    english.say(KITE, id="a")
    assert before and english.memories() == before


def test_an_edit_replaces_the_turn_and_keeps_its_time(chinese):
    chinese.say("我今天卖掉了那匹枣红马", id="a")
    chinese.post([{"id": "a", "speaker": "player", "text": "我今天买了一头毛驴"}])
    (memory,) = chinese.memories()
    assert "毛驴" in memory["text"] and memory["occurred_on"] == on_day(0)[:10]
    assert tables_holding("枣红马") == []


def test_a_turn_taken_back_leaves_nothing_and_may_be_sent_again(english):
    english.say(KITE, id="a/1")
    assert english.send("DELETE", "/turns/a/1").status_code == 204
    assert tables_holding("kite") == [] and english.send("DELETE", "/turns/a/1").status_code == 404
    english.say(KITE, id="a/1")
    assert holding("kite", english.memories())


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("speaker", "parrot"),
        ("text", "a\0b"),
        ("text", "half \ud83d"),
        ("text", "x" * (MAX_TURN_LENGTH + 1)),
        ("text", {"nested": 1}),
        ("at", "teatime"),
        ("at", "0001-01-01T00:00:00+14:00"),
        ("day", 2**40),
        ("id", "x" * 129),
        ("speaker", "\ud83d"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_a_bad_turn_names_its_field_and_refuses_its_batch(english, field, value):
    good = {"speaker": "player", "text": KITE}
    reply = english.send("POST", "/turns", {"turns": [good, good | {field: value}]})
    assert reply.status_code == 400 and f'"{field}"' in json.dumps(reply.json()["turns"])
    assert not Turn.objects.exists()


@pytest.mark.parametrize("body", [b"{", b"[]", b"null", b"\xff\xfe\x00", b"[" * 100_000, b""], ids=lambda b: str(b[:4]))
def test_a_malformed_body_is_refused(english, body):
    assert english.send("POST", "/turns", body).status_code == 400


def test_too_many_turns_are_refused(english):
    turns = [{"speaker": "player", "text": "hi"}] * (MAX_TURNS + 1)
    assert english.send("POST", "/turns", {"turns": turns}).status_code == 400


def test_the_end_of_a_long_turn_is_remembered(english):
    filler = " ".join(f"We passed milestone {n} on the coast road." for n in range(120))
    turn = english.say(f"{filler} At the last inn I buried the silver astrolabe under a fig tree.")
    reply = english.recall("Where is the astrolabe?")
    assert reply["memories"][0]["sources"] == [turn] and "fig tree" in reply["context"]


def test_a_time_without_an_offset_is_in_the_players_zone(api, english):
    api.call("PUT", "/players/p1", {"timezone": "Asia/Shanghai"})
    local = english.say(KITE, at="2026-04-06T23:30:00")
    universal = english.say("I sold my old bicycle today.", at="2026-04-06T23:30:00Z")
    assert english.from_turn(local)[0]["occurred_on"] == "2026-04-06"
    assert english.from_turn(universal)[0]["occurred_on"] == "2026-04-07"


def test_half_an_hour_of_quiet_starts_a_new_conversation(english):
    english.say("good morning", at="2026-04-06T09:00:00")
    english.say("back again", at="2026-04-06T09:40:00")
    english.say("There you are.", "character", at="2026-04-06T09:41:00")

    def recent(at):
        return [turn["text"] for turn in english.recall("hm", at=at)["recent"]]

    assert recent("2026-04-06T09:45:00") == ["back again", "There you are."]
    assert recent("2026-04-06T11:00:00") == []


def test_a_named_session_outlasts_the_quiet(english):
    english.say("good morning", at="2026-04-06T09:00:00", session="s")
    english.say("back again", at="2026-04-06T11:00:00", session="s")
    assert len(english.recall("hm", at="2026-04-06T12:00:00")["recent"]) == 2


def test_the_talk_about_a_blocked_line_goes_with_it(english):
    english.call("PATCH", "/preferences", {"blocked_topics": ["health"]})
    english.say("The doctor says my ulcer is worse.")
    english.say("What is the number on your file?", "character")
    english.say("70441")
    english.say("70441, noted.", "character")
    kept = english.say(KITE)
    assert tables_holding("70441") == [] and english.from_turn(kept)


def test_her_line_on_a_later_day_is_no_answer_to_a_withheld_one(english):
    english.call("PATCH", "/preferences", {"paused": True})
    english.say(KITE)
    english.call("PATCH", "/preferences", {"paused": False})
    english.today = 5
    assert english.from_turn(english.say("I promise I will teach you to sail this summer.", "character"))


def test_erasing_spares_a_task_that_only_shares_a_word(english):
    english.say("I ate a sandwich at the harbour.")
    english.tool("task_create", task_id="hunt", description="Find the smuggler hiding at the harbour")
    english.call("DELETE", f"/memories/{english.memories()[0]['id']}")
    assert english.recall("hm")["tasks"]
