from datetime import timedelta

import pytest
from django.utils import timezone

from characters.models import Game
from language.labels import Act, Deed, Slot
from memories.consolidate.fading import LIFESPANS, Curve, Stage
from memories.models import Bond, Turn
from tests.consolidation.stories import LUNCH, statuses, tell
from tests.play import FIRST_DAY, tables_holding


def test_importance_and_returning_flatten_the_curve():
    curve = Curve()
    strengths = [curve.strength(10, importance) for importance in range(1, 9)]
    assert strengths == sorted(set(strengths)) and strengths[-1] == 1
    assert curve.strength(10, 3, returns=3) > curve.strength(10, 3)
    assert curve.stage(10_000, 8) is Stage.ACTIVE


def test_pace_and_depth_scale_the_curve_but_never_hasten_erasing():
    assert Curve(pace=2).lifespan(4) == Curve(depth=Bond.Depth.MAJOR).lifespan(4) == LIFESPANS[4] / 2
    assert Curve(depth=Bond.Depth.DEEP).lifespan(4) > LIFESPANS[4]
    assert Curve(pace=10, depth=Bond.Depth.MAJOR).stage(150, 1) is Stage.FADED


def test_trivia_fades_and_much_later_is_erased(english):
    lunch = tell(english, *LUNCH)
    english.pass_days(3)
    assert statuses(english, lunch) == ["active"]
    english.pass_days(11)
    assert statuses(english, lunch) == ["faded"]
    english.bond.turns.update(arrived_at=timezone.now() - timedelta(days=31))
    english.pass_days(190)
    assert tables_holding("dumplings") == [] and not Turn.objects.filter(external_id=lunch).exists()


def test_a_routine_fades_when_it_stops_however_often_it_was_told(english):
    told = []
    for english.today in range(12):
        told.append(tell(english, "I lost my bag.", "The player lost their bag.", importance=6))
    english.consolidate()
    (routine,) = english.memories(kind="event")
    assert routine["importance"] == 7
    english.pass_days(90)
    assert statuses(english, told[0]) == ["faded"]


def test_a_guessed_habit_fades_though_like_things_go_on(english):
    for english.today in range(3):
        tell(english, "I had plums at the pier.", "The player had plums at the pier.")
    english.consolidate()
    for place in ("mill", "inn", "chapel", "market"):
        english.pass_days(10)
        tell(english, f"I had plums at the {place}.", f"The player had plums at the {place}.")
    english.consolidate()
    assert [fact["text"] for fact in english.facts("faded")] == ["The player often had plums at the pier"]


def test_staying_away_costs_nothing(english):
    lunch = tell(english, *LUNCH)
    english.today = 500
    english.pass_days(1)
    assert statuses(english, lunch) == ["active"]


def test_what_is_protected_never_fades(english):
    kept = {
        "great": tell(english, "My father died.", "The player's father died.", importance=9),
        "fact": tell(english, "I keep bees.", "The player keeps bees.", kind="fact", act=Act.FACT, slot=Slot.HABIT),
        "promise": tell(english, "I'll write.", "The player promised to write.", act=Act.PROMISE, importance=4),
        "conflict": tell(english, "You are useless.", "The player called Wren useless.", deed=Deed.INSULT),
        "milestone": tell(english, "I paid your debt.", "The player paid Wren's debt.", deed=Deed.GIFT, importance=7),
        "locked": tell(english, "I saw a heron.", "The player saw a heron."),
        "starred": tell(english, "I found a coin.", "The player found a coin."),
        "corrected": tell(english, "I bought pears.", "The player bought pears."),
    }
    for name, change in {
        "locked": {"locked": True},
        "starred": {"starred": True},
        "corrected": {"text": "Figs."},
    }.items():
        english.call("PATCH", f"/memories/{english.from_turn(kept[name])[0]['id']}", change)
    doubt = tell(
        english, "Maybe I'm bad with horses.", "The player may be bad with horses.", kind="fact", tentative=True
    )
    Game.objects.update(forgetting_pace=10)
    english.pass_days(30)
    assert {name: statuses(english, turn) for name, turn in kept.items()} == {name: ["active"] for name in kept}
    assert statuses(english, doubt) == ["faded"]


def test_a_quarrel_fades_once_it_is_made_up(english):
    insult = tell(english, "You are useless.", "The player called Wren useless.", deed=Deed.INSULT)
    tell(english, "I'm sorry.", "The player apologised to Wren.", deed=Deed.SORRY)
    english.pass_days(20)
    assert statuses(english, insult) == ["faded"]


@pytest.mark.parametrize(
    ("text", "telling", "status"),
    [
        ("I painted your fence.", "The player painted Wren's fence.", "faded"),
        ("I didn't paint your fence.", "The player didn't paint Wren's fence.", "active"),
        ("I forgot to paint your fence.", "The player forgot to paint Wren's fence.", "active"),
        ("I painted my boat.", "The player painted their boat.", "active"),
    ],
)
def test_a_promise_is_open_until_it_is_kept(english, text, telling, status):
    promise = tell(
        english, "I'll paint your fence.", "The player promised to paint Wren's fence.", act=Act.PROMISE, importance=3
    )
    english.today = 1
    tell(english, text, telling)
    english.pass_days(60)
    assert statuses(english, promise) == [status]


def test_a_plan_waits_for_its_day_and_then_stops_being_upcoming(english):
    day = (FIRST_DAY + timedelta(25)).date()
    plan = tell(english, "I'm going to the regatta.", "The player planned to go to the regatta.", act=Act.PLAN, on=day)
    english.pass_days(24)
    assert "still to come" in english.recall("When am I going to the regatta?")["context"]
    english.pass_days(3)
    assert statuses(english, plan) == ["active"]
    assert "still to come" not in english.recall("When am I going to the regatta?")["context"]
    english.pass_days(12)
    assert statuses(english, plan) == ["faded"]


def test_a_deeper_memory_brings_back_what_had_faded(english):
    lunch = tell(english, *LUNCH)
    english.pass_days(LIFESPANS[3])
    english.call("PATCH", "/preferences", {"depth": "deep"})
    assert english.consolidate()["revived"] == 1 and statuses(english, lunch) == ["active"]


def test_retention_runs_on_arrival_and_spares_excerpts_and_unread_turns(english):
    lunch = tell(english, *LUNCH)
    english.say("hello hello")
    assert english.consolidate()["turns_cleared"] == 0
    english.bond.turns.update(arrived_at=timezone.now() - timedelta(days=31))
    assert english.consolidate()["turns_cleared"] == 2
    assert list(english.bond.turns.values_list("external_id", "text")) == [(lunch, "")]
    assert english.recall("What did I have for lunch?")["memories"][0]["sources"] == [lunch]
