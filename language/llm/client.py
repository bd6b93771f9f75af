"""Asking for a structured answer, within a deadline, from servers of every quality."""

import json
import os
import random
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Generic

from pydantic import BaseModel, ValidationError

from language.llm.replies import Shape, parse

if TYPE_CHECKING:
    from openai import APIStatusError, OpenAI

PATIENCE_SECONDS = 100.0
ATTEMPTS = 3
FIRST_PAUSE_SECONDS = 0.5
# Short of the whole patience, so that a request which hangs leaves time for another.
ATTEMPT_SECONDS = 70.0
SAMPLING = {"temperature": 0.2, "max_tokens": 4096}

_PASSING_STATUSES = frozenset({408, 409, 425, 429})
_BAD_REQUEST_STATUSES = frozenset({400, 415, 422, 501})
_TOO_LONG_WORDS = ("context length", "context size", "context window", "context_length", "too long")
_UNTELLING = re.compile(r',"title":"[\w ]+"|"title":"[\w ]+",|,"default":null')
_FORMAT_WORDS = ("response_format", "json_schema", "grammar")


class LlmError(Exception):
    """The model gave no usable answer. The message never quotes what was asked or answered, so it may be logged."""


class TooLongError(LlmError):
    """The question or its answer does not fit the model. A shorter question may."""


@dataclass(frozen=True)
class Answer(Generic[Shape]):
    value: Shape
    # Spent on every attempt, by the server's count.
    tokens: int


@dataclass(frozen=True)
class _Failure:
    error: LlmError
    retry: bool = True
    # The server may take the same question with fewer options.
    simplify: bool = False
    retry_after: float = 0


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice]
    usage: _Usage | None = None


class Llm:
    def __init__(self, *, url: str, model: str, key: str = "") -> None:
        self.model = model
        self._url, self._key = url, key
        # Which of `_dialects` the server last answered.
        self._dialect = 0

    @cached_property
    def client(self) -> "OpenAI":
        from openai import OpenAI

        # Without a key of ours, the library would send this server the environment's OPENAI_API_KEY.
        return OpenAI(base_url=self._url, api_key=self._key or "none", max_retries=0, timeout=ATTEMPT_SECONDS)

    def ask(self, system: str, user: str, schema: type[Shape], *, deadline: float | None = None) -> Answer[Shape]:
        """Retries with back-off, but never past the deadline, which is on the clock of `time.monotonic`."""
        deadline = time.monotonic() + PATIENCE_SECONDS if deadline is None else deadline
        shape = schema.model_json_schema()
        # Servers that enforce a schema do not always show it to the model, and some ignore it.
        system += "\n\nReply with one JSON object and nothing else. Its JSON Schema:\n" + _compact(shape)
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        dialects = _dialects(schema.__name__, shape)
        dialect, failures, tokens = self._dialect, 0, 0
        while (seconds := deadline - time.monotonic()) > 0:
            outcome = self._send({"messages": messages, **dialects[dialect]}, min(seconds, ATTEMPT_SECONDS))
            if isinstance(outcome, _Completion):
                tokens += max((outcome.usage and outcome.usage.total_tokens) or 0, 0)
                content = outcome.choices[0].message.content if outcome.choices else None
                if (value := parse(content or "", schema)) is not None:
                    self._dialect = dialect
                    return Answer(value, tokens)
                outcome = _unusable(outcome)
            if outcome.simplify and dialect + 1 < len(dialects):
                dialect += 1
                continue
            pause = max(outcome.retry_after, FIRST_PAUSE_SECONDS * 2**failures * random.uniform(1, 1.25))
            failures += 1
            if not outcome.retry or failures == ATTEMPTS or time.monotonic() + pause >= deadline:
                raise outcome.error
            time.sleep(pause)
        raise LlmError("The model did not answer in time.")

    def _send(self, request: dict[str, Any], seconds: float) -> _Completion | _Failure:
        """Returns its failures: raised from here they would carry the library's exception, which can quote the talk."""
        import openai

        create: Callable[..., Any] = self.client.chat.completions.with_raw_response.create
        # The library's timeout restarts with every byte, and busy servers send blank lines to hold the connection.
        thread = ThreadPoolExecutor(1)
        try:
            response = thread.submit(create, model=self.model, timeout=seconds, **request).result(seconds)
            return _Completion.model_validate_json(response.content)
        except (TimeoutError, openai.APITimeoutError):
            return _Failure(LlmError("The model did not answer in time."))
        except openai.APIStatusError as error:
            return _refusal(error)
        except openai.OpenAIError:
            return _Failure(LlmError("The model's server could not be reached: check JIDE_LLM_URL."))
        except ValidationError:
            return _Failure(LlmError("The server's reply is not a chat completion: check JIDE_LLM_URL."))
        finally:
            thread.shutdown(wait=False)


def get_llm() -> Llm | None:
    """The model that the environment names, if it names one."""
    url, model, key = (os.environ.get(f"JIDE_LLM_{name}", "").strip() for name in ("URL", "MODEL", "KEY"))
    return _shared(url, model, key) if url else None


@lru_cache(maxsize=1)
def _shared(url: str, model: str, key: str) -> Llm:
    return Llm(url=url, model=model, key=key)


def _dialects(name: str, shape: dict[str, Any]) -> list[dict[str, Any]]:
    """Request options, from the most helpful to those that every server takes."""
    by_schema = {"response_format": {"type": "json_schema", "json_schema": {"name": name, "schema": shape}}}
    as_json = {"response_format": {"type": "json_object"}}
    # Reasoning models refuse sampling options.
    return [by_schema | SAMPLING, by_schema, as_json | SAMPLING, SAMPLING, {}]


def _compact(shape: dict[str, Any]) -> str:
    return _UNTELLING.sub("", json.dumps(shape, ensure_ascii=False, separators=(",", ":")))


def _unusable(completion: _Completion) -> _Failure:
    if any(choice.finish_reason == "length" for choice in completion.choices):
        return _Failure(TooLongError("The model's reply was cut off."))
    return _Failure(LlmError("The model's reply was empty, or not the JSON that was asked for."))


def _refusal(error: "APIStatusError") -> _Failure:
    status, reason = error.status_code, error.message.lower()
    if status == 413 or (status in _BAD_REQUEST_STATUSES and any(word in reason for word in _TOO_LONG_WORDS)):
        return _Failure(TooLongError("The prompt is too long for the model."), retry=False)
    hint = {401: ": check JIDE_LLM_KEY", 404: ": check JIDE_LLM_URL and JIDE_LLM_MODEL"}.get(status, "")
    retry_after = error.response.headers.get("retry-after", "")
    return _Failure(
        LlmError(f"The model's server answered {status}{hint}."),
        retry=status in _PASSING_STATUSES or status >= 500,
        simplify=status in _BAD_REQUEST_STATUSES or any(word in reason for word in _FORMAT_WORDS),
        retry_after=float(retry_after) if retry_after.isdecimal() else 0,
    )
