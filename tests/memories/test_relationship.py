from datetime import date

from memories.relationship.ledger import DAILY_GAIN, running_totals
from tests.play import Api, holding

RESCUE = "I dove into the storm surf and dragged you out alive."
INSULT = "You are a worthless, stupid liar and I despise you."
APOLOGY = "I'm truly sorry for what I said to you. Please forgive me."


def numbers(play):
    state = play.relationship()
    return state["trust"], state["affinity"]


def test_a_rescue_is_a_milestone_with_its_cause_on_record(english):
    turn = english.say(RESCUE)
    state = english.relationship()
    assert state["trust"] > 0 and state["familiarity"] > 0 and holding("surf", state["milestones"])
    (cause,) = holding("surf", english.call("GET", "/relationship/changes")["results"])
    assert (cause["turn"], cause["trust"]) == (turn, state["trust"])


def test_taking_the_turn_back_undoes_it(english):
    english.call("PATCH", "/relationship", {"trust": 40, "affinity": 30})
    english.call("DELETE", f"/turns/{english.say(RESCUE)}")
    assert numbers(english) == (40, 30) and english.relationship()["milestones"] == []


def test_a_quarrel_is_open_until_made_up_and_reopens_if_the_apology_is_taken_back(english):
    def resolved():
        return [conflict["resolved"] for conflict in english.relationship()["conflicts"]]

    english.say(INSULT)
    assert resolved() == [False] and "Not yet made up" in english.recall("Good morning")["context"]
    english.today = 2
    apology = english.say(APOLOGY)
    assert resolved() == [True] and "Not yet made up" not in english.recall("Good morning")["context"]
    english.call("DELETE", f"/turns/{apology}")
    assert resolved() == [False]


def test_dismissing_a_conflict_undoes_it(english):
    english.call("PATCH", "/relationship", {"trust": 50, "affinity": 50})
    english.say(INSULT)
    assert numbers(english) < (50, 50)
    english.call("DELETE", f"/relationship/conflicts/{english.relationship()['conflicts'][0]['id']}")
    assert numbers(english) == (50, 50) and english.relationship()["conflicts"] == []


def test_gains_are_capped_by_the_day():
    monday, tuesday = date(2026, 4, 6), date(2026, 4, 7)
    *_, first, second = running_totals([("gift", monday, 0, 0, 3)] * 20 + [("gift", tuesday, 0, 0, 3)])
    assert (first.affinity, second.affinity) == (DAILY_GAIN.affinity, DAILY_GAIN.affinity + 3)


def test_a_client_cannot_farm_by_claiming_new_days(api, english):
    player = Api(api.game, english.call("POST", "/token")["token"]).play("wren", "p1")
    for player.today in range(5):
        player.say(RESCUE)
    assert numbers(english) == (DAILY_GAIN.trust, DAILY_GAIN.affinity)


def test_an_apology_for_an_insult_taken_back_is_no_milestone(english):
    insult = english.say(INSULT)
    english.say(APOLOGY)
    english.call("DELETE", f"/turns/{insult}")
    state = english.relationship()
    assert (state["milestones"], state["trust"], state["familiarity"]) == ([], 0, 1)


def test_narrated_help_and_a_plain_promise_start_no_quarrel(english):
    english.say("The player helped Wren haul in her diving rope.", "narrator")
    (promise,) = english.from_turn(english.say("I promise to take the ferry with you on Sunday."))
    state = english.relationship()
    assert state["conflicts"] == [] and state["trust"] > 0 and "promised to take" in promise["text"]
