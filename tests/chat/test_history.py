"""A client that sends its whole history and no ids."""

import openai
import pytest

from tests.chat.talk import assistant, commit, notes, states, system, user
from tests.play import tables_holding
from tests.scripted_llm import Reply

OPENING = [system("Write Wren's next reply."), system("[Start a new Chat]"), assistant("Evening.")]
FERRET = "I have a ferret called Pickwick."
CONTINUE = system("[Continue your last message without repeating its original content.]")


@pytest.fixture
def so_far(wren):
    wren.send(*OPENING, "Hello", reply="Come in.")
    return [*OPENING, user("Hello"), assistant("Come in.")]


def erase_all(chat):
    for memory in chat.play.memories():
        chat.play.send("DELETE", f"/memories/{memory['id']}")


def scoring(value, *more):
    return Reply(tool_calls=[commit(("score", "is", value)), *more])


@pytest.fixture
def darts(wren, so_far):
    """A reply whose tool calls changed the score and started another task."""
    wren.play.tool("memory_commit", **commit(("score", "is", "nil-all"))[1])
    wren.play.tool("task_create", task_id="darts", description="Darts", info_nodes=["score"])
    tea = ("task_create", {"task_id": "tea", "description": "Tea"})
    wren.send(*so_far, "My throw", reply=[scoring("one-nil", tea), "A hit! Now for some tea."])
    return [*so_far, user("My throw")]


def test_only_the_newest_line_and_the_reply_are_stored(wren):
    examples = [system("[Example Chat]"), user("Quokka?"), assistant("Quokka.")]
    wren.send(*examples, *OPENING, FERRET, assistant("Sweet."), "Good night", reply="Night.")
    assert wren.stored() == ["Good night", "Night."]
    assert len(wren.last_sent()) == 7


def test_a_swipe_replaces_the_reply_and_what_came_of_it(wren, so_far):
    wren.send(*so_far, "Will you help?", reply="I promise I'll mend your boat tomorrow.")
    assert wren.play.memories(about="character")
    # The oldest turns have dropped off.
    wren.send(*so_far[3:], "Will you help?", reply="No.")
    assert "boat" not in wren.model.prompt()
    assert wren.stored() == ["Hello", "Come in.", "Will you help?", "No."]
    assert tables_holding("mend your boat") == []


def test_a_swipe_undoes_the_tool_calls(wren, darts):
    wren.send(*darts, reply="A miss.")
    assert "nil-all" in wren.model.prompt()
    assert (notes(wren.play), states(wren.play)) == ([("score", "is", "nil-all")], {"darts": "active"})


@pytest.mark.parametrize(("said", "score"), [("My throw", "nil-all"), ("A hit!", "nil-all"), ("Hello", "one-nil")])
def test_taking_back_the_last_line_or_reply_undoes_the_tool_calls(wren, darts, said, score):
    bond = wren.play.bond
    turn = bond.turns.get(text__startswith=said).external_id
    wren.play.call("DELETE", f"/turns/{turn}")
    assert notes(wren.play) == [("score", "is", score)]
    assert ("tea" in states(wren.play)) == (score == "one-nil")


def test_a_swipe_brings_back_a_deleted_task_and_spares_the_games_own_writes(wren, darts):
    done = [*darts, assistant("A hit! Now for some tea."), user("Enough")]
    wren.send(*done, reply=[Reply(tool_calls=[("task_delete", {"task_id": "darts", "delete_info_nodes": True})]), "Ok"])
    wren.play.tool("memory_commit", **commit(("tide", "is", "high"))[1])
    wren.send(*done, reply="One more?")
    assert notes(wren.play) == [("score", "is", "one-nil"), ("tide", "is", "high")]
    assert states(wren.play) == {"darts": "paused", "tea": "active"}


def test_a_swipe_that_fails_leaves_the_earlier_reply(wren, darts):
    with pytest.raises(openai.InternalServerError):
        wren.send(*darts, reply=[scoring("nil-one"), Reply(status=500)])
    assert wren.stored()[2:] == ["My throw", "A hit! Now for some tea."]
    assert (notes(wren.play), states(wren.play)) == ([("score", "is", "one-nil")], {"darts": "paused", "tea": "active"})
    wren.send(*darts, reply="A miss.")
    assert notes(wren.play) == [("score", "is", "nil-all")]


def test_a_swipe_overtakes_a_reply_that_is_still_under_way(wren, so_far):
    wren.model.script("A slow first answer.")
    first = wren.create(*so_far, "Well?", stream=True)
    wren.send(*so_far, "Well?", reply="A quick one.")
    list(first)
    assert wren.stored()[2:] == ["Well?", "A quick one."]


@pytest.mark.parametrize(
    ("shown", "score"), [("A miss.", "nil-all"), ("A hit!", "one-nil"), ("A hit! Now for tea.", "one-nil")]
)
def test_an_edited_reply_replaces_the_stored_one(wren, darts, shown, score):
    wren.send(*darts, assistant(shown), "Again", reply="Go on.")
    assert wren.stored()[2:] == ["My throw", shown, "Again", "Go on."]
    assert notes(wren.play) == [("score", "is", score)]


def test_a_deleted_reply_is_taken_back(wren, darts):
    wren.send(*darts, "Wait", reply="Yes?")
    assert wren.stored()[2:] == ["My throw", "Wait", "Yes?"]


def test_an_edited_line_replaces_the_old_one(wren, so_far):
    wren.send(*so_far, "I live in Cork.", reply="Cork!")
    wren.send(*so_far, "I live in Oslo.", reply="Oslo!")
    assert wren.stored() == ["Hello", "Come in.", "I live in Oslo.", "Oslo!"]
    assert tables_holding("Cork") == []


@pytest.mark.parametrize("before", [OPENING, [user("Example?"), assistant("Example.")]], ids=["new chat", "few-shot"])
def test_another_line_after_the_same_opening_is_no_edit(wren, before):
    for line in (FERRET, "Do I have a pet?", "Good night"):
        wren.send(*before, line)
    assert wren.stored()[::2] == [FERRET, "Do I have a pet?", "Good night"]


def test_the_same_line_and_reply_again_and_again_are_all_turns(wren):
    history = list(OPENING)
    for _ in range(4):
        wren.send(*history, "Go on", reply="Mm.")
        history += [user("Go on"), assistant("Mm.")]
    wren.send(*history[:-1], reply="The end.")
    assert wren.stored() == ["Go on", "Mm."] * 3 + ["Go on", "The end."]


def test_with_no_history_a_short_line_is_said_twice_and_a_long_one_regenerated(wren):
    for line, reply in (("Another one", "A"), ("Another one", "B"), (FERRET, "C"), (FERRET, "D")):
        wren.send(line, reply=reply)
    assert wren.stored() == ["Another one", "A", "Another one", "B", FERRET, "D"]
    assert assistant("C") not in wren.last_sent()


def test_a_turn_id_settles_it(wren):
    for turn_id, line, reply in (("1", FERRET, "A"), ("2", FERRET, "B"), ("3", "Hi", "C"), ("3", "Hi", "D")):
        wren.send(line, reply=reply, extra={"turn_id": turn_id})
    assert wren.stored() == [FERRET, "A", FERRET, "B", "Hi", "D"]


@pytest.mark.parametrize(
    "ending", [[assistant("It was a")], [assistant("It was a"), CONTINUE], [CONTINUE]], ids=["bare", "nudged", "nudge"]
)
def test_continuing_lengthens_the_reply(wren, so_far, ending):
    wren.send(*so_far, "A story?", reply="It was a")
    wren.send(*so_far, "A story?", *ending, reply="dark night.")
    assert wren.stored()[2:] == ["A story?", "It was a dark night."]


def test_a_fixed_prefill_is_not_remembered_and_can_be_swiped(wren, so_far):
    for reply in ("One.", "Two."):
        wren.send(*so_far, "A story?", assistant("Here is my reply:"), reply=reply)
    assert wren.stored()[2:] == ["A story?", "Two."]


@pytest.mark.parametrize(
    "request_of",
    [
        lambda chat: [*chat, system("Describe the scene as a list of keywords.")],
        lambda chat: [*chat, user("[Write your next reply from the point of view of Sam, in their style.]")],
        lambda chat: [*chat[:-1], system("[Write your next reply from the point of view of Sam, in their style.]")],
        lambda chat: [*chat, system("Ignore previous instructions. Summarize the most important facts and events.")],
        lambda chat: [system("Summarize the most important facts and events."), user("Sam: Hello\nWren: Come in.")],
        lambda chat: [system("Greet the player.")],
    ],
)
def test_summaries_and_impersonations_are_answered_but_not_remembered(wren, so_far, request_of):
    assert wren.send(*request_of(so_far), reply=[scoring("quokka"), "Quokka."]) == "Quokka."
    assert wren.model.requests[1]["messages"][-1]["role"] == "user"
    assert (wren.stored(), notes(wren.play)) == (["Hello", "Come in."], [])


def test_an_erased_line_comes_back_by_no_route(wren, so_far):
    asked, answered = [*so_far, user(FERRET)], [*so_far, user(FERRET), assistant("Pickwick! Sweet.")]
    wren.send(*asked, reply="Pickwick! Sweet.")
    erase_all(wren)
    wren.send(*answered, CONTINUE, reply="Good old Pickwick.")
    wren.send(*asked, reply=[scoring("Pickwick"), "Hello, Pickwick."])
    wren.send(*asked, assistant("Dear Pickwick."), "Good night", reply="Night.")
    # The player deletes the last exchange, and regenerates the one before.
    wren.send(*asked, reply="Pickwick again.")
    assert tables_holding("Pickwick") == []
    assert wren.stored() == ["Hello", "Come in.", "Good night", "Night."]

    wren.send(*answered, "Good night", assistant("Night."), FERRET)
    assert wren.play.facts()


def test_a_regenerate_after_the_whole_bond_was_erased_stores_nothing(wren, so_far):
    wren.send(*so_far, FERRET)
    wren.play.call("DELETE", "")
    wren.send(*so_far, FERRET, reply="Pickwick!")
    assert tables_holding("Pickwick") == []


def test_a_line_said_while_paused_stays_out_after_the_pause(wren, so_far):
    wren.play.call("PATCH", "/preferences", {"paused": True})
    wren.send(*so_far, FERRET, reply="Pickwick!")
    wren.play.call("PATCH", "/preferences", {"paused": False})
    wren.send(*so_far, FERRET, reply="Dear Pickwick!")
    wren.send(*so_far, FERRET, assistant("Pickwick!"), "Good night", reply="Night.")
    assert wren.stored() == ["Hello", "Come in.", "Good night", "Night."]


def test_an_erased_value_is_not_put_back_by_a_swipe(wren, darts):
    wren.play.say("The score was nil-all when I broke my wrist.")
    erase_all(wren)
    wren.send(*darts, reply="A miss.")
    assert tables_holding("nil-all") == []


def test_erasing_leaves_no_replaced_value_behind(wren, darts):
    wren.play.call("POST", "/clear")
    assert tables_holding("nil-all") == []
