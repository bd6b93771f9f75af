"""Asking in so many words that something be forgotten, with the real reader."""

import pytest

from tests.play import on_day, tables_holding


@pytest.mark.parametrize(
    ("player", "fact", "other", "request_", "word"),
    [
        (
            "english",
            "I'm allergic to walnuts.",
            "I live in Ghent.",
            "Please forget that I'm allergic to walnuts.",
            "walnuts",
        ),
        ("english", "I work as a plumber.", "I live in Ghent.", "forget i ever told you im a plumber", "plumber"),
        ("chinese", "我对核桃过敏", "我住在绍兴", "忘掉我对核桃过敏这件事吧", "核桃"),
        ("chinese", "我是个水管工", "我住在绍兴", "把我是水管工的事忘了吧", "水管工"),
    ],
)
def test_a_named_fact_is_erased_and_the_line_before_is_not(request, player, fact, other, request_, word):
    play = request.getfixturevalue(player)
    play.say(fact)
    kept = play.say(other)
    play.say(request_)
    assert [memory["sources"] for memory in play.memories()] == [[kept]] and tables_holding(word) == []


@pytest.mark.parametrize(
    "line",
    [
        "Don't forget that I'm allergic to walnuts.",
        "Did you forget that I'm allergic to walnuts?",
        "Forget that I'm allergic to shrimp.",
        "I always forget that I'm allergic to walnuts.",
        "Forget I said that, I'm allergic to walnuts.",
        "Forget that, I'm allergic to walnuts.",
        "Don't forget I'm allergic to walnuts. And delete that last bit.",
    ],
)
def test_a_line_that_only_sounds_like_it_leaves_the_fact(english, line):
    english.say("I'm allergic to walnuts.")
    english.today = 5
    english.say(line)
    assert "walnuts" in english.facts()[0]["text"]


@pytest.mark.parametrize(
    "line", ["你忘了我对核桃过敏吧", "别忘了我对核桃过敏，刚才那句别记", "我对核桃过敏，今天的事别记"]
)
def test_a_chinese_line_that_only_sounds_like_it_leaves_the_fact(chinese, line):
    chinese.say("我对核桃过敏")
    chinese.today = 5
    chinese.say(line)
    assert "核桃" in chinese.facts()[0]["text"]


def test_a_locked_fact_stays_and_so_does_the_line_before(english):
    english.say("I'm allergic to walnuts.")
    english.call("PATCH", f"/memories/{english.facts()[0]['id']}", {"locked": True})
    english.say("I live in Ghent.")
    english.say("Please forget that I'm allergic to walnuts.")
    assert len(english.facts()) == 2


@pytest.mark.parametrize(("last", "stays"), [("I live in Ghent.", True), ("I take medication for my heart.", False)])
def test_a_request_about_a_subject_takes_the_last_line_only_if_it_is_on_that_subject(english, last, stays):
    english.say(last)
    english.say("Please forget what I said about my medication.")
    assert bool(english.memories()) == stays


def test_a_request_that_looks_back_holds_nothing_that_follows(chinese):
    chinese.say("我欠了皮匠40417块钱")
    chinese.say("等下，刚才那句别记")
    chinese.say("我住在绍兴")
    assert tables_holding("40417") == [] and "绍兴" in chinese.facts()[0]["text"]


def test_sending_the_request_again_does_not_use_up_the_hold(english):
    for _ in range(2):
        english.say("Please don't remember what I'm about to say.", id="request")
    english.say("I owe the tanner 40417 crowns.")
    assert tables_holding("40417") == []


def test_the_next_line_goes_even_if_it_was_stored_before_the_request_was_read(english):
    lines = ["Please don't remember what I'm about to say.", "I owe the tanner 40417 crowns.", "I live in Ghent."]
    english.post([{"speaker": "player", "text": text, "at": on_day(0)} for text in lines])
    assert tables_holding("40417") == [] and "Ghent" in english.facts()[0]["text"]
