import pytest
from django.db import connection

from language.labels import Act, Deed
from memories.models import Mention
from tests.consolidation.stories import LUNCH, REPAIRS, merged, tell, tell_daily
from tests.play import tables_holding

PAINTING = ("I repainted the lighthouse railing for you.", "The player repainted the lighthouse railing for Wren.")


@pytest.fixture
def repairs(english):
    return tell_daily(english, REPAIRS, deed=Deed.HELP, importance=5)


def test_like_help_becomes_one_memory_that_answers_about_each(english, repairs):
    trust = english.relationship()["trust"]
    assert english.consolidate()["merged"] == 2
    (memory,) = english.memories()
    assert memory["text"] == (
        "The player helped Wren 3 times between 7 April 2026 and 9 April 2026: fixed the lighthouse door for Wren; "
        "repaired Wren's lighthouse window; mended the lighthouse stairs for Wren"
    )
    assert memory["sources"] == repairs and english.relationship()["trust"] == trust
    assert english.recall("Did I repair a window?")["memories"][0]["sources"][0] == repairs[1]
    assert english.bond.changes.filter(excerpt__memory__uid=memory["id"]).count() == 3


def test_chinese_help_merges_even_where_the_reader_missed_the_deed(chinese):
    tell_daily(chinese, [("我帮你补好了茶棚的顶", "玩家帮青禾补好了茶棚的顶。")], deed=Deed.GIFT)
    tell_daily(
        chinese,
        [
            ("昨晚我帮你修好了茶棚的灶台", "玩家2026年4月7日晚帮青禾修好了茶棚的灶台。"),
            ("我又帮你把茶棚的桌子钉牢了", "玩家又帮青禾把茶棚的桌子钉牢了。"),
        ],
    )
    chinese.consolidate()
    assert merged(chinese) == [
        "玩家多次帮助青禾（2026年4月7日至2026年4月9日间共3次）："
        "帮青禾补好了茶棚的顶；帮青禾修好了茶棚的灶台；帮青禾把茶棚的桌子钉牢了"
    ]


def test_a_later_like_event_joins_and_keeps_its_mentions(english, repairs):
    english.consolidate()
    (before,) = english.memories()
    (later,) = tell_daily(english, [PAINTING], deed=Deed.HELP)
    newest = english.bond.memories.latest("id")
    mention = Mention.objects.create(memory=newest, speaker="character", at=newest.said_at)
    english.consolidate()
    (after,) = english.memories()
    mention.refresh_from_db()
    assert (after["id"], after["sources"]) == (before["id"], [*repairs, later])
    assert "4 times" in after["text"] and str(mention.memory.uid) == after["id"]


def test_taking_a_turn_back_rewords_the_rest(english, repairs):
    english.consolidate()
    english.call("DELETE", f"/turns/{repairs[1]}")
    assert tables_holding("window") == [] and "2 times" in merged(english)[0]
    english.call("DELETE", f"/turns/{repairs[0]}")
    assert [memory["text"] for memory in english.memories()] == [REPAIRS[2][1]]


@pytest.mark.parametrize(
    "others",
    [
        ["I lost to Otto at chess.", "Otto beat me at chess."],
        ["I didn't beat Otto at chess.", "I almost beat Otto at chess."],
        ["I beat Anya at chess.", "I beat Otto at darts."],
    ],
)
def test_opposite_or_other_events_stay_apart(english, others):
    for other in others:
        lines = ["I beat Otto at chess.", other]
        tell_daily(english, [(line, line.replace("I ", "The player ").replace(" me", " the player")) for line in lines])
    assert english.consolidate()["merged"] == 0


def test_harm_and_help_refused_do_not_join_the_help(english, repairs):
    apart = [
        tell(english, "I set a trap for you.", "The player set a trap for Wren."),
        tell(english, "I smashed your lighthouse window.", "The player smashed Wren's lighthouse window."),
        tell(english, "I didn't fix your lighthouse lamp.", "The player didn't fix Wren's lamp.", deed=Deed.HELP),
        tell(english, "I fixed your door.", "Wren fixed the lighthouse door for the player.", speaker="character"),
        tell(english, "I will fix the lighthouse door.", "The player planned to fix the door for Wren.", act=Act.PLAN),
    ]
    english.consolidate()
    assert [english.from_turn(turn)[0]["sources"] for turn in apart] == [[turn] for turn in apart]


@pytest.mark.parametrize("change", [{"locked": True}, {"starred": True}, {"text": "The player had buns for lunch."}])
def test_what_the_player_marked_is_left_alone(english, change):
    (first,) = tell_daily(english, [LUNCH])
    marked = english.call("PATCH", f"/memories/{english.from_turn(first)[0]['id']}", change)
    rest = tell_daily(english, [LUNCH] * 3)
    english.consolidate()
    (kept,) = english.from_turn(first)
    assert (kept["id"], kept["text"], kept["sources"]) == (marked["id"], marked["text"], [first])
    assert rest in [memory["sources"] for memory in english.memories(kind="event")]


@pytest.mark.parametrize(
    ("player", "text", "tellings", "summary"),
    [
        (
            "english",
            "I adopted a ferret.",
            ["The player adopted a ferret."] * 3,
            "The player adopted a ferret (mentioned 3 times between 7 April 2026 and 9 April 2026)",
        ),
        (
            "english",
            "I didn't sleep again.",
            [f"The player didn't sleep again on the night of {day} April 2026." for day in (6, 7, 8)],
            "On 3 occasions between 7 April 2026 and 9 April 2026, the player didn't sleep",
        ),
        (
            "chinese",
            "我今天又没吃早饭",
            [f"玩家2026年4月{day}日又没吃早饭。" for day in (7, 8, 9)],
            "玩家多次没吃早饭（2026年4月7日至2026年4月9日间共3次）",
        ),
        (
            "chinese",
            "我買了一匹馬",
            ["玩家買了一匹馬。"] * 3,
            "玩家買了一匹馬（2026年4月7日至2026年4月9日間提到過3次）",
        ),
    ],
)
def test_a_repeat_is_counted_as_happening_again_only_if_it_says_so(request, player, text, tellings, summary):
    play = request.getfixturevalue(player)
    tell_daily(play, [(text, telling) for telling in tellings])
    play.consolidate()
    assert merged(play) == [summary]


def offer(text):
    return {"summaries": [{"group": 0, "text": text}]}


def test_the_llm_words_the_summary_once(english, repairs, llm):
    llm.script(offer("The player has often repaired the lighthouse for Wren."))
    english.consolidate()
    english.consolidate()
    assert merged(english) == ["The player has often repaired the lighthouse for Wren"]
    assert len(llm.requests) == 1 and english.bond.changed_at is None


@pytest.mark.parametrize(
    "reply",
    [
        "no JSON at all",
        offer("The player never repaired the lighthouse for Wren."),
        offer("Wren often repaired the lighthouse for the player."),
        offer("The player repaired the lighthouse for Wren 12 times."),
        offer("The player and Otto often repaired the lighthouse for Wren."),
        offer("The player repaired the lighthouse for Wren yesterday."),
        offer("The player owes Wren money and plays the tuba."),
        offer("玩家多次帮Wren修理灯塔。"),
    ],
)
def test_an_unfaithful_summary_is_dropped(english, repairs, llm, reply):
    llm.script(reply)
    english.consolidate()
    assert llm.requests and merged(english)[0].startswith("The player helped Wren 3 times")


@pytest.mark.django_db(transaction=True)
def test_words_erased_while_the_llm_writes_do_not_come_back(english, repairs, llm):
    def erase_then_answer(body):
        # On the server's thread: it would wait for ever if the bond were locked.
        english.call("DELETE", f"/turns/{repairs[1]}")
        connection.close()
        return offer("The player often repaired the lighthouse for Wren, its window too.")

    llm.script(erase_then_answer)
    english.consolidate()
    assert "2 times" in merged(english)[0] and tables_holding("window") == []
