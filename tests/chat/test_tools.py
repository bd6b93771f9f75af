from datetime import timedelta

import pytest
from django.utils import timezone

from memories.working import open_tasks, tidy_tasks
from tests.chat.talk import notes, states, triple
from tests.play import Api, tables_holding


def note(play, *triples):
    return play.tool("memory_commit", triplets=[triple(*each) for each in triples])


def found(play, query, **arguments):
    return [tuple(t.values()) for t in play.tool("memory_recall", query_intent=query, **arguments)["triples"]]


def in_public(play, name, **arguments):
    return play.send("POST", f"/tools/{name}?public=true", arguments)


@pytest.fixture
def darts(english):
    note(english, ("darts score", "is", "3-1"))
    english.tool("task_create", task_id="darts", description="A game of darts", info_nodes=["Darts Score"])
    return english


def test_each_tool_has_exactly_its_arguments_in_a_schema_without_references(api):
    tools = {tool["function"]["name"]: tool["function"] for tool in api.call("GET", "/tools")["tools"]}
    assert {name: list(tool["parameters"]["properties"]) for name, tool in tools.items()} == {
        "memory_recall": ["query_intent", "depth"],
        "memory_commit": ["triplets"],
        "task_create": ["task_id", "description", "info_nodes"],
        "task_set_state": ["task_id", "state"],
        "task_delete": ["task_id", "delete_info_nodes"],
        "task_link_info": ["task_id", "info_node_names"],
    }
    assert "$ref" not in str(tools)


def test_a_value_replaces_the_old_on_a_linked_node_and_adds_up_elsewhere(darts):
    result = note(darts, ("DARTS SCORE", "Is", "4-1"), ("Odo", "keeps", "bees"), ("Odo", "keeps", "geese"))
    note(darts, ("odo", "keeps", "Bees"))
    assert result["replaced"] == [triple("darts score", "is", "3-1")]
    assert notes(darts) == [("Odo", "keeps", "bees"), ("Odo", "keeps", "geese"), ("darts score", "Is", "4-1")]


def test_one_task_is_active_and_recall_carries_it_first(darts):
    darts.tool("task_create", task_id="nets", description="Mending the nets")
    assert [(t["task_id"], t["state"]) for t in darts.recall("hm")["tasks"]] == [
        ("nets", "active"),
        ("darts", "paused"),
    ]
    resumed = darts.tool("task_set_state", task_id="darts", state="進行中")
    assert resumed["task"]["info"] == [triple("darts score", "is", "3-1")]
    assert states(darts) == {"darts": "active", "nets": "paused"}
    assert '"3-1"' in darts.recall("hm")["context"]


def test_an_old_paused_task_comes_back_when_the_line_names_it(darts):
    for number in range(6):
        darts.tool("task_create", task_id=f"errand {number}", description="Fetching oil")
    assert [t["task_id"] for t in darts.recall("hm")["tasks"]] == [f"errand {n}" for n in (5, 4, 3, 2)]
    assert darts.recall("Shall we finish our dart game?")["tasks"][1]["task_id"] == "darts"


def test_open_tasks_cost_no_query_without_tasks_and_three_with(darts, django_assert_num_queries):
    other = darts.api.play("wren", "p2")
    unsaved, playing = other.bond, darts.bond
    note(other, ("a", "b", "c"))
    for bond, queries in ((unsaved, 0), (other.bond, 0), (playing, 3)):
        with django_assert_num_queries(queries):
            open_tasks(bond, "hello")


def test_the_walk_goes_both_ways_to_its_depth_and_a_cycle_ends(chinese):
    note(
        chinese, ("船夫", "师父", "铁匠"), ("铁匠", "邻居", "郎中"), ("郎中", "欠钱", "货郎"), ("货郎", "认识", "船夫")
    )
    assert {t[1] for t in found(chinese, "鐵匠", depth=1)} == {"师父", "邻居"}
    assert len(found(chinese, "铁匠", depth=1000)) == 4


def test_a_node_is_found_inside_a_question_or_else_by_meaning(english):
    note(english, ("Al", "sells", "rope"), ("lighthouse lamp", "burns", "whale oil"), ("Odo", "keeps", "bees"))
    assert found(english, "what does Odo do, really?") == [("Odo", "keeps", "bees")]
    assert found(english, "灯塔的燃料") == [("lighthouse lamp", "burns", "whale oil")]
    assert found(english, "weather") == []


def test_recall_gives_memories_and_the_standing_queries_give_persona_and_chain(darts):
    darts.say("I'm allergic to walnuts.")
    darts.tool("task_create", task_id="nets", description="Mending the nets")
    darts.tool("task_set_state", task_id="nets", state="done")
    assert "walnuts" in darts.tool("memory_recall", query_intent="allergic, walnuts")["memories"][0]["text"]
    assert "harbour light" in darts.tool("memory_recall", query_intent="AI,人设,角色,性格,语气,说话风格")["persona"]
    chain = darts.tool("memory_recall", query_intent="TaskNode,工作记忆,任务链", depth=2)
    assert [(t["task_id"], t["state"]) for t in chain["tasks"]] == [("darts", "paused"), ("nets", "done")]
    assert (chain["persona"], chain["memories"]) == (None, [])


def test_a_secret_is_withheld_from_a_tool_as_from_recall(english):
    secret = {"tier": "experience", "content": "I let the lamp go out the night of the wreck.", "is_secret": True}
    english.api.call("POST", "/characters/wren/palace", secret | {"triggers": ["wreck"], "weight": 9})
    for affinity, public, told in ((0, False, False), (100, False, True), (100, True, False)):
        english.call("PATCH", "/relationship", {"affinity": affinity})
        result = english.call("POST", f"/tools/memory_recall?public={public}", {"query_intent": "the wreck, persona"})
        assert ("go out" in str(result), result["withheld"]) == (told, int(not told))


def test_a_public_call_sees_only_what_was_written_in_public(darts):
    darts.say("I'm terrified of darts.")
    in_public(darts, "memory_commit", triplets=[triple("darts board", "hangs in", "the inn")])
    in_public(darts, "task_create", task_id="quiz", description="The inn's quiz")
    seen = in_public(darts, "memory_recall", query_intent="darts, TaskNode").json()
    assert (seen["triples"], seen["memories"]) == ([triple("darts board", "hangs in", "the inn")], [])
    assert [task["task_id"] for task in seen["tasks"]] == ["quiz"]
    refused = in_public(darts, "task_set_state", task_id="nets", state="done")
    assert refused.status_code == 404
    assert "darts" not in refused.json()["detail"]
    assert in_public(darts, "task_create", task_id="darts", description="x").status_code == 400


def test_deleting_a_task_takes_its_nodes_only_when_asked_and_never_shared_ones(darts):
    note(darts, ("wager", "is", "a pint"), ("round", "is", "2"))
    darts.tool("task_link_info", task_id="darts", info_node_names=["wager"])
    darts.tool("task_create", task_id="cards", description="Cards", info_nodes=["wager", "round"])
    darts.tool("task_delete", task_id="darts", delete_info_nodes=True)
    darts.tool("task_delete", task_id="cards")
    assert (notes(darts), states(darts)) == ([("round", "is", "2"), ("wager", "is", "a pint")], {})


def test_long_finished_tasks_are_tidied_with_their_nodes(darts):
    darts.tool("task_set_state", task_id="darts", state="已完成")
    darts.tool("task_create", task_id="nets", description="Mending the nets")
    assert tidy_tasks(darts.bond, timezone.now()) == 0
    assert tidy_tasks(darts.bond, timezone.now() + timedelta(days=8)) == 1
    assert (notes(darts), states(darts)) == ([], {"nets": "active"})


def test_nothing_is_written_while_paused_or_on_a_blocked_topic(english):
    english.call("PATCH", "/preferences", {"paused": True})
    assert not note(english, ("Odo", "keeps", "bees"))["stored"]
    assert "paused" in english.tool("task_create", task_id="bees", description="Find the bees")["reason"]
    english.call("PATCH", "/preferences", {"paused": False, "blocked_topics": ["health"]})
    result = note(english, ("player", "was diagnosed with", "diabetes"), ("Odo", "keeps", "geese"))
    assert [refused["triple"]["object"] for refused in result["refused"]] == ["diabetes"]
    assert not english.tool("task_create", task_id="pills", description="Remind them to take their insulin")["stored"]
    assert (notes(english), states(english)) == ([("Odo", "keeps", "geese")], {})


def test_erasing_a_memory_takes_the_notes_that_repeat_it(english):
    english.say("I have a ferret called Pickwick.")
    note(english, ("player", "owns", "Pickwick"))
    english.tool("task_create", task_id="search", description="Find Pickwick")
    for memory in english.memories():
        english.send("DELETE", f"/memories/{memory['id']}")
    assert tables_holding("Pickwick") == []


@pytest.mark.parametrize(
    ("fact", "against", "beside"),
    [
        ("The player lives in Tromsø.", ("player", "lives_in", "Cork"), ("player", "lives in", "Tromsø")),
        ("The player works as a welder.", ("user", "job", "teacher"), ("Odo", "job", "teacher")),
        ("The player's cat is called Pickle.", ("player's cat", "called", "Biscuit"), ("player", "score", "12")),
        ("玩家住在洛阳。", ("玩家", "居住地", "南京"), ("玩家", "喜欢", "下棋")),
        ("玩家对芒果过敏。", ("用户", "过敏", "花生"), ("玩家", "手牌", "三张")),
        ("玩家是一名兽医。", ("玩家", "职业", "厨师"), ("玩家", "职业", "兽医")),
    ],
)
def test_a_triple_never_overrides_a_corrected_fact(english, fact, against, beside):
    memory = english.call("POST", "/memories", {"kind": "fact", "text": "The player is new here."})
    english.call("PATCH", f"/memories/{memory['id']}", {"text": fact})
    result = note(english, against, beside)
    assert [(tuple(r["triple"].values()), fact in r["reason"]) for r in result["refused"]] == [(against, True)]
    assert notes(english) == [beside]


def test_a_triple_written_before_the_correction_is_not_recalled(english):
    carried = [("player", "carries", f"{number} coins") for number in range(9)]
    note(english, *carried, ("player", "lives in", "Cork"))
    memory = english.call("POST", "/memories", {"kind": "fact", "text": "The player lives in Oslo."})
    english.call("PATCH", f"/memories/{memory['id']}", {"text": "The player lives in Tromsø."})
    assert sorted(found(english, "player")) == carried


def test_a_task_drops_a_triple_while_a_later_correction_contradicts_it(english):
    note(english, ("player", "job", "teacher"), ("player", "carries", "a lantern"))
    english.tool("task_create", task_id="voyage", description="Planning a voyage", info_nodes=["player"])
    memory = english.call("POST", "/memories", {"kind": "fact", "text": "The player is new here."})
    for fact, shown in (("welder", ["a lantern"]), ("teacher", ["teacher", "a lantern"]), ("baker", ["a lantern"])):
        english.call("PATCH", f"/memories/{memory['id']}", {"text": f"The player works as a {fact}."})
        for _again in range(2):
            reply = english.recall("hm")
            assert [info["object"] for info in reply["tasks"][0]["info"]] == shown
            assert ('"teacher"' in reply["context"]) == ("teacher" in shown)


@pytest.mark.parametrize(
    ("name", "arguments", "status", "says"),
    [
        ("task_set_state", {"task_id": "darts", "state": "won"}, 400, "'paused'"),
        ("task_set_state", {"task_id": "dart", "state": "done"}, 404, "'darts'"),
        ("task_create", {"task_id": " ", "description": "x"}, 400, "task_id"),
        ("task_create", {"task_id": "a\0", "description": "x"}, 400, "task_id"),
        ("task_create", {"task_id": "a", "description": "\ud800"}, 400, "description"),
        ("task_create", {"task_id": "a", "description": "x", "nodes": []}, 400, "nodes"),
        ("task_link_info", {"task_id": "darts", "info_node_names": list(range(50))}, 400, "at most 50"),
        ("memory_commit", {"triplets": [{"subject": "a", "relation": "b"}]}, 400, "triplets.0.object"),
        ("memory_commit", {"triplets": [triple("a", "b", "c" * 501)]}, 400, "500"),
        ("memory_commit", [], 400, "triplets"),
        ("memory_recall", {"query_intent": "a", "depth": 0}, 400, "depth"),
        ("memory_purge", {}, 404, "memory_commit"),
    ],
)
def test_bad_arguments_get_an_error_that_says_what_to_do(darts, name, arguments, status, says):
    reply = darts.send("POST", f"/tools/{name}", arguments)
    assert reply.status_code == status
    assert says in str(reply.json())
    assert states(darts) == {"darts": "active"}


def test_a_full_bond_refuses_more_but_can_still_replace(darts, monkeypatch):
    monkeypatch.setattr("memories.working.graph.MAX_TRIPLES", 1)
    monkeypatch.setattr("memories.working.steps.MAX_TASKS", 1)
    assert darts.send("POST", "/tools/memory_commit", {"triplets": [triple("a", "b", "c")]}).status_code == 400
    assert darts.send("POST", "/tools/task_create", {"task_id": "a", "description": "b"}).status_code == 400
    assert note(darts, ("darts score", "is", 5))["stored"]


def test_notes_stay_in_their_bond(darts, rival):
    neighbour = darts.api.play("wren", "p2")
    assert found(neighbour, "darts score") == []
    assert not neighbour.bond.pk
    token = Api(darts.api.game, neighbour.call("POST", "/token")["token"])
    for stranger in (token, rival):
        assert stranger.play("wren", "p1").send("POST", "/tools/task_delete", {"task_id": "darts"}).status_code == 404
