"""Finding the answer in what a model really sends."""

import json
import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Shape = TypeVar("Shape", bound=BaseModel)

_TAG = "(?:think|thinking|reasoning)"
_REASONING = re.compile(rf"<{_TAG}>.*?(?:</{_TAG}>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the block in the prompt, so that only its end is in the reply.
_OPENED_EARLIER = re.compile(rf"\A.*?</{_TAG}>", re.DOTALL | re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)
_MOST_STARTS_TRIED = 20


def strip_reasoning(text: str) -> str:
    """The reply without its <think> blocks, finished or not."""
    return _OPENED_EARLIER.sub("", _REASONING.sub("", text)).strip()


def parse(reply: str, schema: type[Shape]) -> Shape | None:
    """The first JSON object in the reply that fits the schema, whatever fences or prose surround it."""
    # A reply that is bare JSON may quote a player's "<think>".
    text = reply if reply.lstrip().startswith("{") else strip_reasoning(reply)
    position = 0
    for _ in range(_MOST_STARTS_TRIED):
        if (start := text.find("{", position)) < 0:
            break
        position = start + 1
        try:
            value, position = _DECODER.raw_decode(text, start)
            if not schema.model_fields.keys().isdisjoint(value):
                return schema.model_validate(value)
        except (ValueError, ValidationError, RecursionError):
            continue
    return None
