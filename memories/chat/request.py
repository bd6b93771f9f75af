"""OpenAI's chat request, with Jide's extra fields. Fields that are not named here go to the model untouched."""

from functools import cached_property
from typing import Any, Literal

import orjson
from pydantic import ConfigDict, Field, model_validator

from memories.api.fields import MAX_GAME_DAY
from memories.working.arguments import Arguments

MOST_MESSAGES = 10_000
# Leaves room for the suffix of the reply's id.
LONGEST_TURN_ID = 120

_STORABLE = r"^[^\x00]*$"


class Open(Arguments):
    model_config = ConfigDict(extra="allow")


class Part(Open):
    type: str
    text: str = ""


class Message(Open):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part] = ""
    name: str = ""

    @cached_property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "\n".join(part.text for part in self.content if part.text)

    def as_sent(self) -> dict[str, Any]:
        return {"content": None} | self.model_dump(exclude_unset=True)


class Function(Open):
    name: str


class CallerTool(Open):
    function: Function | None = None


class StreamOptions(Open):
    include_usage: bool = False


class ChatRequest(Open):
    messages: list[Message] = Field(min_length=1, max_length=MOST_MESSAGES)
    model: str = Field("", description="The character's id, unless the URL names it.")
    user: str = Field("", description="The player's id, unless the URL names it.")
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()
    tools: list[CallerTool] = []

    public: bool = Field(False, description="Others are listening: nothing private reaches the model.")
    day: int | None = Field(None, ge=-MAX_GAME_DAY, le=MAX_GAME_DAY)
    place: str = Field("", max_length=128, pattern=_STORABLE)
    remember: bool = True
    turn_id: str = Field(
        "", max_length=LONGEST_TURN_ID, pattern=_STORABLE, description="The line's id. The same id regenerates."
    )

    @model_validator(mode="before")
    @classmethod
    def _can_be_sent_on(cls, data: Any) -> Any:
        try:
            orjson.dumps(data)
        except orjson.JSONEncodeError:
            raise ValueError("This holds a broken Unicode character or an oversized number, or is too deep.") from None
        return data

    @property
    def options(self) -> dict[str, Any]:
        """Sampling parameters and the like."""
        return self.model_extra or {}
