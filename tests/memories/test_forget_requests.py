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
    play.today = 5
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
    ],
)
def test_a_line_that_only_sounds_like_it_leaves_the_fact(english, line):
    english.say("I'm allergic to walnuts.")
    english.today = 5
    english.say(line)
    assert "walnuts" in english.facts()[0]["text"]


def test_a_locked_fact_stays(english):
    english.say("I'm allergic to walnuts.")
    english.call("PATCH", f"/memories/{english.facts()[0]['id']}", {"locked": True})
    english.today = 5
    english.say("Please forget that I'm allergic to walnuts.")
    assert len(english.facts()) == 1


def test_the_next_line_goes_even_if_it_was_stored_before_the_request_was_read(english):
    lines = ["Please don't remember what I'm about to say.", "I owe the tanner 40417 crowns.", "I live in Ghent."]
    english.post([{"speaker": "player", "text": text, "at": on_day(0)} for text in lines])
    assert tables_holding("40417") == [] and "Ghent" in english.facts()[0]["text"]
