"""Asking a model for a structured answer."""

import time
import traceback

import pytest
from pydantic import BaseModel

from language.llm import LlmError, TooLongError, get_llm, strip_reasoning
from tests.scripted_llm import KEY, Reply

GOOD = '{"colour": "teal"}'


class Choice(BaseModel):
    colour: str


def ask(**options):
    return get_llm().ask("Pick a colour.", "a private confession", Choice, **options)


def test_no_model_is_needed(monkeypatch):
    monkeypatch.delenv("JIDE_LLM_URL", raising=False)
    assert get_llm() is None


def test_the_schema_is_both_enforced_and_shown(llm):
    llm.script(GOOD)
    answer = ask()
    assert (answer.value.colour, answer.tokens) == ("teal", 42)
    assert llm.requests[0]["response_format"]["json_schema"]["schema"]["required"] == ["colour"]
    assert '"colour"' in llm.prompt()
    assert llm.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_another_programs_key_is_never_sent(llm, monkeypatch):
    monkeypatch.delenv("JIDE_LLM_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "somebody-elses")
    llm.script(GOOD)
    ask()
    assert "somebody-elses" not in str(llm.headers[0])


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{GOOD}\n```",
        f'<think>Maybe {{"colour": "red"}}?</think>\n{GOOD}',
        f'Maybe {{"colour": "red"}}?</think>{GOOD}',
        f"Sure! In the form {{like this}}: {GOOD} Anything else?",
        '{"colour": "teal", "why": "they typed <think>"}',
    ],
)
def test_the_answer_is_found_inside_wrapping(llm, reply):
    llm.script(reply)
    assert ask().value.colour == "teal"


@pytest.mark.parametrize(
    "bad",
    [
        Reply(""),
        Reply(None),
        Reply('{"colour": "te', finish_reason="length"),
        Reply("<think>on and on"),
        Reply('{"shade": 3}'),
        Reply(status=429),
        Reply(status=503),
        Reply(raw=["<html>a proxy's page</html>"]),
        Reply(raw=['{"choices": []}']),
        Reply(raw=['{"cho', "ices"], break_after=1),
    ],
)
def test_a_passing_fault_is_retried(llm, bad):
    llm.script(bad, GOOD)
    assert ask().value.colour == "teal"


def test_failed_attempts_count_their_tokens(llm):
    llm.script("", GOOD)
    assert ask().tokens == 84


@pytest.mark.parametrize("refused", ["response_format", "temperature"])
def test_options_that_the_server_refuses_are_dropped_and_stay_dropped(llm, refused):
    llm.default = lambda body: Reply(f"Unknown option {refused}", status=400) if refused in body else GOOD
    ask()
    asked = len(llm.requests)
    assert ask().value.colour == "teal"
    assert len(llm.requests) == asked + 1


def test_a_wrong_key_is_not_retried(llm):
    llm.default = Reply(status=401)
    with pytest.raises(LlmError, match="JIDE_LLM_KEY"):
        ask()
    assert len(llm.requests) == 1


def test_a_prompt_beyond_the_context_is_told_apart(llm):
    llm.script(Reply("The request exceeds the available context size.", status=400))
    with pytest.raises(TooLongError):
        ask()


def test_a_wait_beyond_the_deadline_is_not_begun(llm):
    llm.script(Reply(status=429, headers={"Retry-After": "3600"}), GOOD)
    with pytest.raises(LlmError, match="429"):
        ask()


@pytest.mark.parametrize("slow", [Reply(GOOD, delay=30), Reply(raw=["\n"] * 3000, pause=0.01)])
def test_a_slow_server_is_left_at_the_deadline(llm, slow):
    llm.default = slow
    with pytest.raises(LlmError, match="in time"):
        ask(deadline=time.monotonic() + 0.2)


def test_a_request_that_hangs_is_tried_again(llm, monkeypatch):
    monkeypatch.setattr("language.llm.client.ATTEMPT_SECONDS", 0.5)
    llm.script(Reply(GOOD, delay=30))
    llm.default = GOOD
    assert ask().value.colour == "teal"


@pytest.mark.parametrize("status", [200, 400, 500])
def test_errors_never_quote_the_talk(llm, status):
    llm.default = Reply('{"colour": ["a private confession"]}', status=status)
    with pytest.raises(LlmError) as caught:
        ask()
    assert caught.value.__context__ is None
    assert "confession" not in "".join(traceback.format_exception_only(caught.value))


def test_reasoning_is_stripped_from_plain_replies():
    assert strip_reasoning("<think>Be kind.</think>\nGood morning!") == "Good morning!"
    assert strip_reasoning("Good morning! <think>And next") == "Good morning!"
