import pytest

from language.labels import Act, Feeling, Slot
from tests.consolidation.stories import LUNCH, promoted, tell, tell_daily

FOG = [
    ("I hate fog.", "The player hates fog."),
    ("Fog again, so annoying.", "The player said there was fog again, so annoying."),
    ("Foggy days make me grumpy.", "Foggy days make the player grumpy."),
]


def grumble(play, lines=FOG):
    return tell_daily(play, lines, act=Act.STATE, feeling=Feeling.ANNOY)


def test_three_days_make_one_fact_and_the_events_stay(english):
    turns = grumble(english, FOG[:2])
    assert english.consolidate()["promoted"] == 0
    turns += grumble(english, FOG[2:])
    assert english.consolidate()["promoted"] == 1
    turns += grumble(english, FOG[1:2])
    assert english.consolidate()["promoted"] == 0
    (fact,) = english.facts()
    assert (fact["text"], fact["slot"], fact["sources"]) == ("The player hates fog", "dislike", turns)
    assert len(english.memories(kind="event")) == 4


@pytest.mark.parametrize(
    ("player", "lines", "judged", "fact"),
    [
        ("english", [LUNCH] * 3, {}, "The player often had dumplings for lunch"),
        (
            "english",
            [("Anya and I shared a pie.", "The player and Anya shared a pie.")] * 3,
            {},
            "The player and Anya often shared a pie",
        ),
        (
            "english",
            [("My little sister and I were late.", "The player and their little sister were late.")] * 3,
            {},
            "The player and their little sister were often late",
        ),
        (
            "english",
            [("I'm tired.", "The player was tired.")] * 3,
            {"act": Act.STATE, "feeling": Feeling.TIRED},
            "The player was often tired",
        ),
        (
            "english",
            [("I didn't eat breakfast.", "The player didn't eat breakfast.")] * 3,
            {},
            "The player often didn't eat breakfast",
        ),
        (
            "chinese",
            [
                ("我去河边钓鱼了", "玩家去河边钓鱼了。"),
                ("今天又去河边钓了鱼", "玩家2026年4月8日又去河边钓了鱼。"),
                ("我在河边钓鱼，钓到一条鲫鱼", "玩家在河边钓鱼，钓到一条鲫鱼。"),
            ],
            {},
            "玩家经常去河边钓鱼",
        ),
        (
            "chinese",
            [
                ("堵车真烦", "玩家说堵车真烦。"),
                ("又堵车了，烦死", "玩家说又堵车了，烦死。"),
                ("堵车让我心烦", "堵车让玩家心烦。"),
            ],
            {"act": Act.STATE},
            "玩家常抱怨堵车",
        ),
    ],
)
def test_the_fact_is_a_plain_true_sentence(request, player, lines, judged, fact):
    play = request.getfixturevalue(player)
    tell_daily(play, lines, **judged)
    play.consolidate()
    assert promoted(play) == [fact]


@pytest.mark.parametrize(
    ("lines", "judged"),
    [
        ([LUNCH, LUNCH, ("I didn't have dumplings for lunch.", "The player didn't have dumplings for lunch.")], {}),
        ([LUNCH, LUNCH, ("I had soup for lunch.", "The player had soup for lunch.")], {}),
        ([("I bought a new kite.", "The player bought a new kite.")] * 3, {}),
        ([("I broke my leg.", "The player broke their leg.")] * 3, {"importance": 7}),
        ([("I had dumplings for lunch.", "Wren had dumplings for lunch.")] * 3, {"speaker": "character"}),
        ([("My sister hates fog.", "The player's sister hates fog.")] * 3, {"act": Act.STATE}),
        ([("It looks like fog.", "The player said it looked like fog.")] * 3, {"act": Act.STATE}),
        (
            [
                (f"I saw a great play, {name}.", f"The player saw a great play, {name}.")
                for name in ("Hamlet", "Faust", "Medea")
            ],
            {},
        ),
        ([*FOG[:2], ("I love fog.", "The player loves fog."), FOG[2]], {"act": Act.STATE}),
    ],
)
def test_look_alikes_make_no_fact(english, lines, judged):
    tell_daily(english, lines, **judged)
    assert english.consolidate()["promoted"] == 0


@pytest.mark.parametrize("days", [(0, 0, 0), (0, 100, 200)])
def test_one_day_is_too_few_and_a_year_too_long(english, days):
    for english.today, line in zip(days, FOG, strict=True):
        tell(english, *line, act=Act.STATE)
    assert english.consolidate()["promoted"] == 0


@pytest.mark.parametrize("tentative", [False, True])
def test_a_known_fact_is_confirmed_not_doubled(english, tentative):
    known = ("I have always disliked fog.", "The player has always disliked fog.")
    tell(english, *known, kind="fact", act=Act.FACT, slot=Slot.DISLIKE, tentative=tentative)
    grumble(english)
    english.consolidate()
    assert [(fact["text"], fact["tentative"]) for fact in english.facts()] == [(known[1], False)]


def test_an_erased_fact_does_not_grow_back(english):
    for _ in range(2):
        grumble(english)
        english.consolidate()
    english.call("DELETE", f"/memories/{english.facts()[0]['id']}")
    grumble(english, FOG[:1])
    english.consolidate()
    assert english.facts() == []


def test_a_corrected_fact_is_not_promoted_again(english):
    grumble(english)
    english.consolidate()
    english.call("PATCH", f"/memories/{english.facts()[0]['id']}", {"text": "The player rather likes fog."})
    grumble(english)
    english.consolidate()
    assert [fact["text"] for fact in english.facts()] == ["The player rather likes fog."]


def test_a_fact_goes_with_the_turn_that_it_needed(english):
    turns = grumble(english)
    english.consolidate()
    english.call("DELETE", f"/turns/{turns[1]}")
    assert english.facts() == []


def test_a_taste_lasts_but_a_habit_fades_until_it_is_taken_up_again(english):
    grumble(english)
    tell_daily(english, [LUNCH] * 3)
    english.pass_days(120)
    assert [fact["slot"] for fact in english.facts()] == ["dislike"]
    tell_daily(english, [LUNCH])
    english.consolidate()
    assert sorted(fact["slot"] for fact in english.facts()) == ["dislike", "habit"]


def test_nothing_is_promoted_while_paused(english):
    grumble(english)
    english.call("PATCH", "/preferences", {"paused": True})
    assert english.consolidate()["promoted"] == 0
