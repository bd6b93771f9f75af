import json
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from memories.chat.logs import read_log
from tests.chat.talk import Chat, assistant, system, user
from tests.play import tables_holding

FERRET = "I have a ferret called Pickwick."


def said(name, text, when="June 19, 2023 2:20pm", **more):
    return {"name": name, "is_user": name == "Sam", "is_system": False, "send_date": when, "mes": text, **more}


LOG = [
    {"user_name": "unused", "character_name": "unused", "chat_metadata": {}},
    said("Wren", "Evening, I'm {{char}}."),
    said("Sam", FERRET),
    said("Wren", "<think>Quokka.</think>Pickwick! Sweet.", swipes=["Quokka?", "Pickwick! Sweet."]),
    said("SillyTavern System", "Quokka.", is_system=True),
    said("System", "A gale rises.", extra={"type": "narrator"}),
    said("Sam", "ok", "2023-6-20@09h05m07s"),
    said("Sam", "ok", "2023-6-20@09h05m07s"),
    said("Wren", "Good night.", 1687252000000),
]
STORED = ["Evening, I'm Wren.", FERRET, "Pickwick! Sweet.", "A gale rises.", "ok", "ok", "Good night."]


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@pytest.fixture
def stored(english):
    return Chat(english, None).stored


@pytest.fixture
def bring(english, tmp_path):
    def run(records, *options):
        path, out, bar = tmp_path / "chat.jsonl", StringIO(), StringIO()
        path.write_bytes(records if isinstance(records, bytes) else lines(records).encode())
        call_command("import_chat", "Lantern Ferry", "wren", "p1", path, *options, stdout=out, stderr=bar)
        assert "100%" in bar.getvalue()
        return out.getvalue()

    return run


def test_a_story_moves_in_once_however_often_it_is_imported(bring, stored, english):
    assert bring(LOG[:4]).startswith("3 stored, 0 already there")
    assert bring(LOG).startswith("4 stored, 3 already there, 0 erased or blocked, 1 hidden")
    assert bring(LOG[1:]).startswith("0 stored, 7 already there")
    assert stored() == STORED
    assert "Pickwick" in english.facts()[0]["text"]


def test_an_edited_or_swiped_message_replaces_its_earlier_self(bring, stored):
    bring(LOG)
    swipes = {"swipes": ["Good night.", "Sleep well."], "swipe_info": [{"send_date": 1687252000000}, {}]}
    bring([*LOG[:2], said("Sam", "I have a stoat."), *LOG[3:-1], said("Wren", "Sleep well.", 1687252090000, **swipes)])
    assert sorted(stored()) == sorted([STORED[0], "I have a stoat.", *STORED[2:-1], "Sleep well."])


def test_what_was_erased_or_is_blocked_stays_out(bring, english):
    bring(LOG)
    english.call("DELETE", f"/memories/{english.facts()[0]['id']}")
    english.call("PATCH", "/preferences", {"blocked_topics": ["health"]})
    more = [said("Sam", "My doctor says I have diabetes.", 1687253000000), said("Wren", "Quokka.", 1687253000000)]
    assert "4 erased or blocked" in bring(LOG + more)
    assert tables_holding("Pickwick") == tables_holding("diabetes") == tables_holding("Quokka") == []


def test_a_paused_bond_refuses_the_log_so_that_it_can_come_later(bring, stored, english):
    english.call("PATCH", "/preferences", {"paused": True})
    with pytest.raises(CommandError, match="paused"):
        bring(LOG)
    english.call("PATCH", "/preferences", {"paused": False})
    bring(LOG)
    assert stored() == STORED


def test_chat_goes_on_from_the_log_and_its_turns_are_not_imported_again(bring, wren):
    log = [said("Sam", "Knock"), said("Wren", "Evening."), said("Sam", "Hello"), said("Wren", "Go away.")]
    bring(log)
    history = [system("[Start a new Chat]"), user("Knock"), assistant("Evening."), user("Hello")]
    wren.send(*history, reply="Come in.")
    wren.play.call("PATCH", "/preferences", {"paused": True})
    wren.send(*history, assistant("Come in."), FERRET, reply="Sweet.")
    wren.play.call("PATCH", "/preferences", {"paused": False})
    wren.send(*history, assistant("Come in."), FERRET, assistant("Sweet."), "Bye", reply="Night.")
    later = zip(("Wren", "Sam") * 3, ("Come in.", FERRET, "Sweet.", "Bye", "Night."), strict=False)
    bring([*log[:3], *(said(name, text, 1687253000000) for name, text in later)])
    assert wren.stored() == ["Knock", "Evening.", "Hello", "Come in.", "Bye", "Night."]


def test_the_files_order_wins_over_a_stray_or_missing_time(bring, english):
    times = ["2031-01-01T00:00:00Z", "2023-06-19T10:00:00Z", None, "2023-06-20T10:00:00Z", "2023-06-21T10:00:00Z"]
    bring([said("Sam", f"line {number}", when) for number, when in enumerate(times)])
    turns = english.bond.turns.order_by("at", "id")
    assert [(turn.text[-1], turn.at.day) for turn in turns] == [("0", 19), ("1", 19), ("2", 19), ("3", 20), ("4", 21)]


def test_a_group_chat_keeps_this_characters_lines(bring, stored):
    log = [said("Sam", "Hello"), said("Odo", "Bees!"), said("Keeper", "Evening.")]
    with pytest.raises(CommandError, match=r"--speaker.*Keeper"):
        bring(log)
    bring(log, "--speaker", "keeper")
    assert stored() == ["Hello", "Evening."]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (1687184400000, datetime(2023, 6, 19, 14, 20, tzinfo=UTC)),
        ("1687184400000", datetime(2023, 6, 19, 14, 20, tzinfo=UTC)),
        ("2023-06-19T14:20:00.000Z", datetime(2023, 6, 19, 14, 20, tzinfo=UTC)),
        ("June 19, 2023 2:20pm", datetime(2023, 6, 19, 14, 20)),
        ("May 1, 2023 12:05 AM", datetime(2023, 5, 1, 0, 5)),
        ("May 1, 2023 11:05am", datetime(2023, 5, 1, 11, 5)),
        ("2024-7-12@01h31m37s", datetime(2024, 7, 12, 1, 31, 37)),
        ("2024-07-12@01h31m37s45ms", datetime(2024, 7, 12, 1, 31, 37, 45_000)),
        ("2024-6-5 @14h 56m 50s 682ms", datetime(2024, 6, 5, 14, 56, 50, 682_000)),
    ],
)
def test_every_spelling_of_a_date(written, meant):
    assert read_log(lines([said("Sam", "x", written)]).encode())[0].at == meant


@pytest.mark.parametrize(
    "saved",
    [
        lines(LOG).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lines(LOG).encode("utf-16"),
        json.dumps(LOG, indent=2).encode(),
    ],
    ids=["notepad", "powershell", "array"],
)
def test_a_log_saved_another_way_reads_the_same(saved):
    assert read_log(saved) == read_log(lines(LOG).encode())


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "mes"),
        (lines(LOG)[:-9].encode(), "Line 9"),
        (lines([LOG[1], said("Sam", "x", "06/07/2023")]).encode(), "Line 2.*06/07/2023"),
        (lines([said("Sam", "x", is_user="maybe")]).encode(), "is_user"),
        (lines([said("Sam", "你好")]).encode("gbk"), "UTF-8"),
    ],
    ids=["empty", "cut short", "date", "flag", "gbk"],
)
def test_a_bad_file_names_the_cause_and_imports_nothing(bring, stored, data, says):
    with pytest.raises(CommandError, match=says):
        bring(data)
    assert stored() == []
