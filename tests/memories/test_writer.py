"""The writer's rules, whatever a reader proposes."""

import pytest

from language.labels import Act, Deed, Slot
from memories.readers import builtin
from memories.readers.proposals import Proposal, Reading, Span
from tests.play import holding, on_day, tables_holding


@pytest.fixture
def told(english, monkeypatch):
    """Say a line that the reader takes for one fact about the player, or whatever the arguments make it."""

    def tell(text, *, speaker="player", reading=None, **fields):
        fact = {"kind": "fact", "about": "player", "act": Act.FACT, "importance": 5, "slot": Slot.HOME} | fields
        proposal = Proposal(span=Span(0, len(text), f"Told: {text}"), **fact)
        monkeypatch.setattr(builtin, "read", lambda *_: [Reading(**{"proposals": (proposal,)} | (reading or {}))])
        return english.say(text, speaker)

    return tell


def statuses(play):
    return {memory["text"].removeprefix("Told: "): memory["status"] for memory in play.memories()}


def test_a_newer_fact_outdates_an_older_and_links_to_it(english, told):
    told("Saltmarsh")
    english.today = 9
    told("Kettle Bay", replaces=(0,))
    old, new = english.memories()
    assert (old["status"], old["replaced_by"], new["status"]) == ("outdated", new["id"], "active")


def test_the_time_of_saying_decides_and_not_of_arrival(english, told):
    english.today = 9
    told("Kettle Bay")
    english.today = 0
    told("Saltmarsh", replaces=(0,))
    assert statuses(english) == {"Kettle Bay": "active", "Saltmarsh": "outdated"}


def test_taking_back_the_middle_of_a_chain_keeps_the_oldest_outdated(english, told):
    turns = []
    for english.today, town in enumerate(("Saltmarsh", "Kettle Bay", "Harrow")):
        turns.append(told(town, replaces=(0,) if turns else ()))
    english.call("DELETE", f"/turns/{turns[1]}")
    assert statuses(english) == {"Saltmarsh": "outdated", "Harrow": "active"}
    english.call("DELETE", f"/turns/{turns[2]}")
    assert statuses(english) == {"Saltmarsh": "active"}


def test_a_paraphrase_reinforces_and_confirms(english, told):
    first = told("maybe Saltmarsh", tentative=True)
    for english.today in (1, 2, 3):
        told("Saltmarsh it is", repeats=0)
    (fact,) = english.memories()
    assert fact["sources"][0] == first and len(fact["sources"]) == 4
    assert not fact["tentative"] and fact["factors"]["returns"] > 1


@pytest.mark.parametrize(
    ("first", "second", "statuses"),
    [("我住在芦花荡", "我住在石桥镇", ["outdated", "active"]), ("我对荞麦过敏", "我对头孢过敏", ["active", "active"])],
)
def test_the_same_words_with_another_value_are_no_repeat(chinese, first, second, statuses):
    for chinese.today, line in enumerate((first, second)):
        chinese.say(line)
    assert [memory["status"] for memory in chinese.memories()] == statuses


def test_an_unrelated_event_does_not_end_a_life_changing_fact(english, told):
    told("got married", slot=Slot.PARTNER, value="married", importance=9)
    told("a neighbour returned a bag", kind="event", act=Act.EVENT, slot=None, replaces=(0,))
    assert statuses(english)["got married"] == "active"


def test_a_doubtful_statement_outdates_nothing(english, told):
    told("Saltmarsh")
    told("perhaps Harrow", tentative=True, replaces=(0,))
    assert statuses(english)["Saltmarsh"] == "active"


@pytest.mark.parametrize("change", [{"locked": True}, {"text": "The player lives in Dunmere."}])
def test_what_the_player_has_settled_gets_a_suggestion_instead(english, told, change):
    told("Saltmarsh")
    settled = english.call("PATCH", f"/memories/{english.memories()[0]['id']}", change)
    english.today = 1
    told("Kettle Bay", replaces=(0,))
    (suggestion,) = english.call("GET", "/suggestions")["results"]
    assert [(m["text"], m["status"]) for m in english.memories()] == [(settled["text"], "active")]
    assert suggestion["challenges"] == settled["id"] and "in doubt" in english.recall(settled["text"])["context"]
    english.call("POST", f"/suggestions/{suggestion['id']}")
    assert [fact["text"] for fact in english.facts()] == ["Told: Kettle Bay"]


def test_the_characters_line_neither_makes_nor_ends_a_players_fact(english, told):
    told("Saltmarsh")
    told("You live in a barrel", speaker="character", replaces=(0,), reading={"deed": Deed.GIFT, "forget": "previous"})
    assert [fact["text"] for fact in english.facts()] == ["Told: Saltmarsh"]
    assert english.relationship()["affinity"] == 0


def test_numbers_that_name_no_fact_are_ignored(english, told):
    told("Saltmarsh")
    told("Harrow", replaces=(-1, 99), repeats=7)
    assert statuses(english) == {"Saltmarsh": "active", "Harrow": "active"}


def test_a_slip_leaves_only_its_correction(english, told):
    told("aged 29")
    told("39 I mean", replaces=(0,), reading={"mends_slip": True})
    assert statuses(english) == {"39 I mean": "active"}


def test_asking_to_forget_erases_what_was_just_said(english, told):
    told("Saltmarsh")
    told("safe code 40417")
    told("do not keep that", reading={"forget": "previous"})
    assert statuses(english) == {"Saltmarsh": "active"} and tables_holding("40417") == []


def test_major_depth_keeps_only_what_matters(english, told):
    english.call("PATCH", "/preferences", {"depth": "major"})
    told("likes toast", slot=Slot.LIKE)
    told("walnuts", slot=Slot.ALLERGY)
    told("a transplant", kind="event", act=Act.EVENT, slot=None, importance=9)
    assert set(statuses(english)) == {"walnuts", "a transplant"}


def test_an_event_told_twice_in_a_day_is_one_but_a_near_twin_is_not(english):
    lines = [
        "I painted the boathouse door today.",
        "I painted the boathouse door today!",
        "I painted the boathouse roof today.",
    ]
    english.post([{"speaker": "player", "text": text, "at": on_day(0)} for text in lines])
    assert [len(memory["sources"]) for memory in english.memories()] == [2, 1]


def test_a_concern_makes_the_same_event_weigh_more(api):
    api.character("nurse", name="Odile", language="en", description="She frets over everyone.", concerns=["sleep"])
    api.character("smith", name="Brand", language="en", description="Stoic and terse.", concerns=["iron prices"])
    weighed = {}
    for name in ("nurse", "smith"):
        play = api.play(name, "p1")
        (weighed[name],) = play.from_turn(play.say("I only slept three hours last night."))
    assert weighed["nurse"]["importance"] >= weighed["smith"]["importance"] + 2
    assert weighed["nurse"]["factors"]["concerns"] > 1 > weighed["smith"]["factors"]["concerns"]
    assert weighed["nurse"]["importance"] == round(sum(weighed["nurse"]["factors"].values()))


def test_the_games_own_write_keeps_its_wording_and_importance(english):
    body = {"kind": "event", "text": "The player slew the marsh wyrm.", "importance": 9}
    memory = english.call("POST", "/memories", body)
    assert (memory["text"], memory["importance"], memory["origin"]) == (body["text"], 9, "game")
    assert holding("wyrm", english.recall("Who killed the wyrm?")["memories"])


def test_asking_twice_to_forget_takes_nothing_more(english, told):
    told("Saltmarsh")
    told("safe code 40417")
    told("sigh", kind="event", reading={"proposals": ()})
    for _ in range(2):
        told("do not keep that", reading={"forget": "previous"})
    assert statuses(english) == {"Saltmarsh": "active"} and tables_holding("40417") == []


def test_a_request_about_what_comes_next_holds_back_that_line_alone(english, told):
    told("Saltmarsh")
    told("do not keep what I am about to say", reading={"forget": "previous"})
    told("safe code 40417")
    told("Kettle Bay")
    assert statuses(english) == {"Saltmarsh": "active", "Kettle Bay": "active"} and tables_holding("40417") == []


def test_a_mended_move_still_outdates_the_old_home_and_erases_with_its_slip(english, told):
    told("lives in Leeds")
    told("lives in York at 40417", replaces=(0,))
    told("lives in Bath at 40417", replaces=(0,), reading={"mends_slip": True})
    assert statuses(english) == {"lives in Leeds": "outdated", "lives in Bath at 40417": "active"}
    english.call("DELETE", f"/memories/{english.facts()[0]['id']}")
    assert tables_holding("40417") == [] and english.facts()[0]["tentative"]


def test_a_correction_that_stands_for_nothing_keeps_the_first_line(english, told):
    told("diagnosed with lupus on Monday", slot=Slot.CONDITION)
    told("meant Tuesday", kind="event", act=Act.EVENT, slot=None, reading={"mends_slip": True})
    assert len(english.memories()) == 2


def test_a_contradiction_said_twice_is_one_suggestion(english, told):
    told("Saltmarsh")
    english.call("PATCH", f"/memories/{english.memories()[0]['id']}", {"locked": True})
    for english.today in (1, 2):
        told("Kettle Bay", value="Kettle Bay", replaces=(0,))
    assert [len(s["sources"]) for s in english.call("GET", "/suggestions")["results"]] == [2]


def test_a_late_batch_that_repeats_itself_does_not_win(english):
    english.say("I live in Kettle Bay.", at=on_day(30))
    english.post([{"speaker": "player", "text": "I live in Saltmarsh.", "at": on_day(day)} for day in (0, 1)])
    assert holding("Kettle", english.facts()) == english.facts() != []


def test_a_late_fact_is_ended_by_what_was_said_after_it(english):
    english.say("We broke up last night, I'm single now.", at=on_day(30))
    english.say("I have a girlfriend called Noor.", at=on_day(0))
    assert holding("Noor", english.facts("outdated"))


def test_self_harm_is_painful_whatever_the_reader_thinks(english, told):
    told("I used to cut myself", kind="event", act=Act.EVENT, slot=None, importance=2)
    english.today = 3
    (memory,) = english.recall("I cut myself some bread.")["memories"]
    assert memory["importance"] >= 7 and memory["mention"] == "background"


def test_a_correction_drops_the_old_place_and_is_private(english):
    english.say("The player fainted at the Gull Inn.", "narrator", place="Gull Inn")
    text = "The player fainted at home, from epilepsy."
    assert english.call("PATCH", f"/memories/{english.memories()[0]['id']}", {"text": text})["place"] is None
    assert "epilepsy" not in str(english.recall("Who fainted?", public=True))
