"""Calling the model. Replies stay plain JSON, so that whatever a provider adds reaches the client."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter
from typing_extensions import TypedDict  # Pydantic refuses the standard one before Python 3.12

from language.llm import Llm
from memories.chat.errors import ChatError

# The library takes half a second to import, which an install with no model should not pay.
if TYPE_CHECKING:
    from openai import APIError, APIStatusError

Json = dict[str, Any]

# The longest silence. A local model may take minutes over a long prompt.
PATIENCE_SECONDS = 300
LONGEST_QUOTE = 500

_PATH = "/chat/completions"
_CALLERS_FAULT = frozenset({400, 413, 415, 422})


class _Function(TypedDict, total=False):
    name: str | None
    arguments: str | None


class _Call(TypedDict, total=False):
    index: int | None
    function: _Function | None


class _Said(TypedDict, total=False):
    content: str | None
    tool_calls: list[_Call] | None


class _Choice(TypedDict, total=False):
    message: _Said | None
    delta: _Said | None


class _Reply(TypedDict, total=False):
    """As much of a completion or a chunk as Jide relies on."""

    choices: list[_Choice] | None
    usage: Json | None


# This runs for every token, so it checks plain dicts and builds no models.
_checked = partial(TypeAdapter(_Reply).validator.validate_python, strict=True)


def complete(llm: Llm, body: Json) -> Json:
    with _explained(llm):
        completion: Any = llm.client.post(_PATH, body=body, cast_to=object, options={"timeout": PATIENCE_SECONDS})
        choices = _checked(completion).get("choices")
        if not choices or not choices[0].get("message"):
            raise ValueError
        return completion


def stream(llm: Llm, body: Json) -> Iterator[Json]:
    from openai import Stream

    with _explained(llm):
        # As `object`, the library does not walk each chunk, which would double the cost of a token.
        chunks: Any = llm.client.post(
            _PATH,
            body=body | {"stream": True},
            cast_to=object,
            options={"timeout": PATIENCE_SECONDS},
            stream=True,
            stream_cls=Stream[object],
        )
        with chunks:
            for chunk in chunks:
                _checked(chunk)
                yield chunk


def broke_off() -> ChatError:
    return ChatError(502, "model_failed", "The model's server broke off, or could not be reached at JIDE_LLM_URL.")


@contextmanager
def _explained(llm: Llm) -> Iterator[None]:
    import openai

    try:
        yield
    except openai.APITimeoutError:
        raise ChatError(504, "model_timeout", "The model did not answer in time.") from None
    except openai.APIStatusError as error:
        raise _refusal(error, llm) from None
    except openai.APIConnectionError:
        raise broke_off() from None
    except openai.APIError as error:
        raise ChatError(502, "model_failed", f"The model failed: {_quoted(error, llm)}") from None
    except ValueError:
        raise ChatError(502, "model_failed", "The reply is not a chat completion: check JIDE_LLM_URL.") from None


def _refusal(error: "APIStatusError", llm: Llm) -> ChatError:
    status = error.status_code
    if status in _CALLERS_FAULT:
        code = "context_length_exceeded" if error.code == "context_length_exceeded" else "model_refused"
        return ChatError(400, code, f"The model refused the request: {_quoted(error, llm)}")
    if status == 429:
        wait = error.response.headers.get("retry-after", "")
        return ChatError(
            429, "model_busy", "The model is busy or out of quota.", wait=int(wait) if wait.isdecimal() else None
        )
    # These are not quoted: they show part of the key, and a 401 passed on would blame the caller's own.
    hint = {401: ": check JIDE_LLM_KEY", 403: ": check JIDE_LLM_KEY", 404: ": check JIDE_LLM_URL and JIDE_LLM_MODEL"}
    return ChatError(502, "model_failed", f"The model's server answered {status}{hint.get(status, '')}.")


def _quoted(error: "APIError", llm: Llm) -> str:
    said = error.body.get("message") if isinstance(error.body, dict) else None
    text, key = str(said or error.message), llm.client.api_key
    return (text if key == "none" else text.replace(key, "[key]"))[:LONGEST_QUOTE]
