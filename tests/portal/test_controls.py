import pytest

from memories.erase.remove import clear_turns
from memories.models import Memory, Player
from tests.play import holding, tables_holding
from tests.portal.visitor import Visitor, contradict, start_darts, text_of, write


def texts(play, **wanted):
    return [memory["text"] for memory in play.memories(**wanted)]


def test_a_correction_replaces_the_old_words_everywhere(english):
    (fact,) = english.from_turn(english.say("I live in Porto."))
    english.say("Porto! I hear the bridges are fine.", "character")
    Visitor(english).post(f"memories/{fact['id']}/correct", text="The player lives\r\nin Braga. ")
    assert texts(english, origin="player") == ["The player lives in Braga."] and tables_holding("Porto") == []
    assert "Braga" in english.recall("Where do I live?")["context"]


@pytest.mark.parametrize(("answer", "home"), [("accept", "Faro"), ("dismiss", "Braga")])
def test_a_later_contradiction_waits_for_the_players_word(english, answer, home):
    _, suggestion = contradict(english)
    visitor = Visitor(english)
    assert "Has this changed?" in visitor.read() and "Something to check" in visitor.read("/portal/")
    assert "Has this changed?" not in text_of(visitor.post(f"suggestions/{suggestion}/{answer}"))
    assert len(english.facts()) == 1 and holding(home, english.facts())


def test_deleting_a_corrected_fact_lets_the_later_word_stand(english):
    fact, _ = contradict(english)
    visitor = Visitor(english)
    visitor.confirm(visitor.post("erase", memories=fact))
    assert holding("Faro", english.facts()) and tables_holding("Braga") == []


def test_add_star_lock_and_bring_back(english):
    visitor = Visitor(english)
    visitor.post("add", kind="event", text="The player saw a comet.")
    (memory,) = english.memories(origin="player")
    card = f"memories/{memory['id']}"
    Memory.objects.update(status=Memory.Status.FADED)
    assert "Bring it back" in visitor.read("?show=faded")
    visitor.post(f"{card}/revive")
    assert english.memories(status="active")
    for _double_tap in range(2):
        visitor.post(f"{card}/star", on=1)
    visitor.post(f"{card}/lock", on=1)
    assert english.memories(starred=True, locked=True, importance=10)
    visitor.post(f"{card}/star", on=0)
    assert english.memories(starred=False, locked=True)


def test_a_memory_brought_back_after_a_long_absence_does_not_fade_again_at_once(english):
    (lunch,) = english.from_turn(english.say("I had a cheese roll for lunch."))
    english.pass_days(25)
    assert english.memories(id=lunch["id"], status="faded")
    clear_turns(english.bond.turns.all())
    Visitor(english).post(f"memories/{lunch['id']}/revive")
    english.pass_days(1)
    assert english.memories(id=lunch["id"], status="active")


def test_a_refusal_is_explained_in_the_players_language_and_keeps_what_was_typed(chinese):
    visitor = Visitor(chinese, accept_language="zh-CN")
    chinese.call("PATCH", "/preferences", {"paused": True})
    refused = visitor.post("add", kind="fact", text="玩家会吹笛子")
    assert refused.status_code == 422 and "记忆已暂停" in text_of(refused) and "吹笛子" in text_of(refused)
    assert "请写 1 到" in text_of(visitor.post("add", kind="fact", text=" "))
    assert "最多 50 个话题" in text_of(visitor.post("settings/block", topic="长" * 101))
    assert tables_holding("吹笛子") == []


def test_a_quarrel_that_was_a_joke_is_undone(english):
    english.call("PATCH", "/relationship", {"affinity": 40, "trust": 40})
    english.say("You're a useless, stupid fool and I hate you.")
    (conflict,) = english.relationship()["conflicts"]
    visitor = Visitor(english)
    assert "Not made up yet" in visitor.read("together") and english.relationship()["affinity"] < 40
    assert "Not made up yet" not in text_of(visitor.post(f"conflicts/{conflict['id']}/dismiss"))
    assert english.relationship()["affinity"] == 40


def test_the_confirmation_shows_what_else_goes_and_erases_nothing_itself(english):
    (memory,) = english.from_turn(english.say("My locker code is 40917268."))
    english.say("40917268, I have it safe.", "character")
    english.tool("memory_commit", triplets=[{"subject": "locker", "relation": "opens with", "object": "40917268"}])
    kept = write(english, "The player saw a comet.")
    visitor = Visitor(english)
    question = visitor.post("erase", memories=memory["id"])
    assert (
        "I have it safe" in text_of(question) and "opens with" in text_of(question) and "comet" not in text_of(question)
    )
    assert tables_holding("40917268")
    visitor.confirm(question)
    assert tables_holding("40917268") == [] and [m["id"] for m in english.memories()] == [kept]


def test_several_memories_lines_tasks_and_notes_can_each_be_deleted(english):
    chosen = [write(english, "The player saw a comet."), write(english, "The player fears geese.", "fact")]
    english.say("Ahoy there, landlubber?", "character")
    start_darts(english)
    visitor, bond = Visitor(english), english.bond
    picks = {
        "geese": {"memories": chosen},
        "landlubber": {"turns": bond.turns.get().pk},
        "dartboard": {"tasks": bond.tasks.get().pk},
        "three-nil": {"triples": bond.triples.get().pk},
    }
    for word, pick in picks.items():
        assert tables_holding(word)
        visitor.confirm(visitor.post("erase", **pick))
        assert tables_holding(word) == []
    assert english.memories() == []
    assert visitor.post("erase", memories="not an id").status_code == 404


def test_the_game_can_erase_lines_tasks_and_notes_for_the_player(english):
    turn = english.say("Ahoy there, landlubber?", "character")
    start_darts(english)
    (held,) = english.api.call("GET", "/players/p1/export")["bonds"]
    picks = {"turns": [turn], "tasks": ["darts"], "triples": [held["triples"][0]["id"]]}
    assert english.call("POST", "/records/erase", picks | {"dry_run": True})["turns"] == [turn]
    assert tables_holding("landlubber")
    english.call("POST", "/records/erase", picks)
    assert tables_holding("landlubber") == tables_holding("dartboard") == tables_holding("three-nil") == []


def test_deleting_ones_own_wording_leaves_only_the_other_parts(english):
    visitor = Visitor(english)
    (fact,) = english.from_turn(english.say("I'm allergic to walnuts."))
    visitor.post(f"memories/{fact['id']}/correct", text="The player is allergic to walnuts, says Dr Quillfeather.")
    english.say("I'm allergic to walnuts.")
    english.bond.excerpts.update(memory=Memory.objects.get(uid=fact["id"]))
    Memory.objects.filter(excerpts=None).delete()
    assert "I'm allergic to walnuts" in visitor.read(f"memories/{fact['id']}")
    visitor.confirm(visitor.post("erase", excerpts=english.bond.excerpts.get(end=0).pk))
    assert holding("walnuts", english.facts()) and tables_holding("Quillfeather") == []


def test_blocking_a_topic_offers_to_erase_what_already_matches(english):
    english.say("The doctor says my stomach ulcer has got worse.")
    english.say("Is ibuprofen safe with an ulcer?")
    english.tool(
        "memory_commit", triplets=[{"subject": "player", "relation": "takes medicine for", "object": "an ulcer"}]
    )
    kept = english.say("I bought a ferry ticket to Lisbon yesterday.")
    visitor = Visitor(english)
    offer = visitor.post("settings/block", topic="health")
    assert english.call("GET", "/preferences")["blocked_topics"] == ["health"]
    assert "ibuprofen" in text_of(offer) and "Lisbon" not in text_of(offer) and tables_holding("ulcer")
    visitor.confirm(visitor.confirm(offer))
    assert tables_holding("ulcer") == [] and english.from_turn(kept)
    assert "Nothing stored matches" in text_of(visitor.post("settings/matches", topic="health"))
    visitor.post("settings/unblock", topic="health")
    assert english.call("GET", "/preferences")["blocked_topics"] == []


@pytest.mark.parametrize(("page", "left"), [("clear", ["玩家怕打雷。"]), ("/portal/clear", [])])
def test_clearing_keeps_the_preferences_and_the_session(english, chinese, page, left):
    write(english, "The player saw a comet.")
    write(chinese, "玩家怕打雷。", "fact")
    visitor = Visitor(english)
    visitor.post("settings/depth", depth="deep")
    visitor.post("settings/pause", on=1)
    assert f"{2 - len(left)} memor" in visitor.read(page) and texts(english)
    visitor.post(page)
    assert texts(english) == [] and texts(chinese) == left and "Memory is paused" in visitor.read()
    assert english.call("GET", "/preferences") == {"depth": "deep", "paused": True, "blocked_topics": []}


def test_the_game_can_clear_every_album_too(english, chinese):
    write(english, "The player saw a comet.")
    write(chinese, "玩家怕打雷。", "fact")
    chinese.call("PATCH", "/preferences", {"depth": "major"})
    english.api.call("POST", "/players/p1/clear")
    assert texts(english) == texts(chinese) == [] and chinese.call("GET", "/preferences")["depth"] == "major"


def test_deleting_everything_with_the_settings_signs_out(english):
    write(english, "The player saw a comet.")
    visitor = Visitor(english)
    assert "Everything is deleted" in text_of(visitor.post("/portal/clear", account="on"))
    assert not Player.objects.exists() and visitor.get("/portal/").status_code == 403
