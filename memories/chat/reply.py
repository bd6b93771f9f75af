"""Generating a reply: rounds with the model, in which Jide runs its own tools and hands the caller's back."""

import time
import uuid
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from threading import BoundedSemaphore

from characters.sql import release_connection
from language.llm import Llm
from memories.chat import upstream
from memories.chat.calls import Toolbox, add_delta
from memories.chat.errors import ChatError
from memories.chat.exchange import Attempt
from memories.chat.history import spoken
from memories.chat.prompt import messages_for
from memories.chat.upstream import Json
from memories.models import Tally
from memories.recall import recall
from memories.tally import tally

# Rounds in which the model may call Jide's tools. One more follows, in which it must answer.
TOOL_ROUNDS = 4
# Each holds one of a web process's 256 threads. The rest are kept for recall.
MOST_AT_ONCE = 200

_seats = BoundedSemaphore(MOST_AT_ONCE)


class Reply:
    def __init__(self, llm: Llm, attempt: Attempt) -> None:
        self._llm, self._attempt, self._request = llm, attempt, attempt.request
        self._tools = Toolbox(attempt)
        self._messages: list[Json] = []
        self._texts: list[str] = []
        self._calls = 0
        self._asks_usage = self._request.stream
        self._usage: Counter[str] = Counter()
        self._head = {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "created": int(time.time()),
            "model": attempt.bond.character.external_id,
        }

    def whole(self) -> Json:
        with self._attempted():
            while True:
                (completion,) = self._ask()
                choice = completion["choices"][0]
                if not self._goes_on(choice["message"]):
                    break
            calls = self._finish(choice)
        message = choice["message"]
        message.update(content="\n".join(self._texts) or (None if calls else ""), tool_calls=calls)
        if not calls:
            del message["tool_calls"]
        usage = {"usage": (completion.get("usage") or {}) | self._usage} if self._usage else {}
        return completion | self._head | usage | {"object": "chat.completion"}

    def chunks(self) -> Generator[Json, None, None]:
        """The reply is stored before its last chunk leaves, so that the client's next request finds it."""
        with self._attempted():
            while True:
                choice: Json = {"message": {"role": "assistant", "content": ""}, "finish_reason": None}
                with closing(self._ask()) as chunks:
                    for chunk in chunks:
                        taken = (self._take(part, choice) for part in chunk.get("choices") or ())
                        if shown := list(filter(None, taken)):
                            yield self._chunk(shown)
                if not choice["finish_reason"]:
                    raise upstream.broke_off()
                if not self._goes_on(choice["message"]):
                    break
            calls = self._finish(choice)
        if calls:
            numbered = [call | {"index": number} for number, call in enumerate(calls)]
            yield self._chunk([{"index": 0, "delta": {"role": "assistant", "tool_calls": numbered}}])
        yield self._chunk([{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}])
        if self._request.stream_options.include_usage and self._usage:
            yield self._chunk([]) | {"usage": dict(self._usage)}

    @contextmanager
    def _attempted(self) -> Iterator[None]:
        attempt, history = self._attempt, self._attempt.history
        if not _seats.acquire(blocking=False):
            raise ChatError(429, "too_many_chats", "Too many replies are under way. Try again.", wait=1)
        try:
            attempt.begin()
            try:
                cue = "" if history.is_chore else history.line
                recalled = recall(attempt.bond, cue, day=self._request.day, public=self._request.public)
                language = attempt.bond.character.language
                self._messages = messages_for(history, recalled, language=language, own_turns=attempt.turn_ids)
                yield
            except BaseException as error:  # a client that hangs up shows as GeneratorExit
                attempt.abandon()
                self._count(Tally.Measure.LLM_FAILURES, isinstance(error, ChatError))
                raise
            finally:
                self._count(Tally.Measure.LLM_CALLS, self._calls)
                self._count(Tally.Measure.LLM_TOKENS, self._usage["total_tokens"])
                release_connection()
        finally:
            _seats.release()

    def _ask(self) -> Generator[Json, None, None]:
        """One round's chunks, or its one completion."""
        release_connection()
        self._calls += 1
        body = self._request.options | {"model": self._llm.model, "messages": self._messages}
        body = self._tools.offered(body, last_round=self._tools.rounds >= TOOL_ROUNDS)
        if self._asks_usage:
            body["stream_options"] = self._request.stream_options.model_dump() | {"include_usage": True}
        usage: Json = {}
        try:
            for reply in (
                upstream.stream(self._llm, body) if self._request.stream else [upstream.complete(self._llm, body)]
            ):
                usage = reply.get("usage") or usage
                yield reply
        except ChatError as error:
            if not self._does_without(error):
                raise
            yield from self._ask()
        self._usage.update({name: count for name, count in usage.items() if type(count) is int})

    def _does_without(self, error: ChatError) -> bool:
        """Drop what Jide added to the request, if that is what the model's server has refused."""
        reason = str(error.detail).lower() if error.status_code == 400 else ""
        if self._asks_usage and "stream_options" in reason:
            self._asks_usage = False
        elif self._tools.own and not self._tools.rounds and ("tool" in reason or "function" in reason):
            self._tools.own = []
        else:
            return False
        return True

    def _take(self, part: Json, choice: Json) -> Json | None:
        """Add a piece of the stream to the round's choice, and return what the client may see of it now."""
        if part.get("index"):
            return part
        delta, message = part.get("delta") or {}, choice["message"]
        shown = {name: value for name, value in delta.items() if name != "tool_calls" and value}
        if shown.get("content") and self._texts and not message["content"]:
            shown["content"] = "\n" + shown["content"]
        add_delta(message, delta)
        choice["finish_reason"] = part.get("finish_reason") or choice["finish_reason"]
        return part | {"delta": shown, "finish_reason": None} if shown else None

    def _goes_on(self, message: Json) -> bool:
        if message.get("content"):
            self._texts.append(message["content"])
        if self._tools.rounds >= TOOL_ROUNDS:
            return False
        results = self._tools.run(message.get("tool_calls") or [])
        self._messages += [message, *results]
        return bool(results) and not self._tools.callers(message.get("tool_calls") or [])

    def _finish(self, choice: Json) -> list[Json]:
        """Store the reply, and return the calls that are the caller's to run."""
        calls = self._tools.callers(choice["message"].get("tool_calls") or [])
        if choice["message"].get("tool_calls") and not calls:
            if not self._texts:
                raise ChatError(502, "model_failed", "The model kept calling tools and never answered.")
            choice["finish_reason"] = "stop"
        self._attempt.finish("\n".join(filter(None, map(spoken, self._texts))))
        return calls

    def _chunk(self, choices: list[Json]) -> Json:
        return self._head | {"object": "chat.completion.chunk", "choices": choices}

    def _count(self, measure: Tally.Measure, count: int) -> None:
        tally(self._attempt.bond.character.game_id, measure, int(count))
