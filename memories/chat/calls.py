"""The model's tool calls: Jide's own, which it runs, and the caller's, which it hands back."""

import json
import uuid
from typing import Any

import orjson
from django.core.exceptions import ValidationError
from django.http import Http404

from memories.chat.exchange import Attempt
from memories.chat.upstream import Json
from memories.working.tools import definitions, find_tool

MOST_CALLS_A_ROUND = 12


class Toolbox:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        request = attempt.request
        self._theirs = [tool.model_dump(exclude_unset=True) for tool in request.tools]
        self._their_names = {tool.function.name for tool in request.tools if tool.function}
        # A caller that forces a tool, forbids them, or wants several replies has left the model no room for Jide's.
        free = request.options.get("tool_choice", "auto") == "auto" and request.options.get("n", 1) == 1
        free = free and "functions" not in request.options
        self.own = [tool for tool in definitions() if free and tool["function"]["name"] not in self._their_names]
        self.rounds = 0

    def offered(self, body: Json, *, last_round: bool) -> Json:
        if last_round and not self._theirs:
            # The tools stay listed: they are part of the cached prefix.
            return body | {"tools": self.own, "tool_choice": "none"}
        if tools := self._theirs + ([] if last_round else self.own):
            return body | {"tools": tools}
        return {name: value for name, value in body.items() if name not in ("tool_choice", "parallel_tool_calls")}

    def callers(self, calls: list[Json]) -> list[Json]:
        return [call for call in calls if not self._is_ours(call)]

    def run(self, calls: list[Json]) -> list[Json]:
        """The tool messages that answer Jide's share of the calls."""
        ours = [call for call in calls if self._is_ours(call)]
        self.rounds += bool(ours)
        messages = []
        for number, call in enumerate(ours):
            call.pop("index", None)
            call["id"] = call.get("id") or f"call_{uuid.uuid4().hex[:24]}"
            result = self._result(call["function"]) if number < MOST_CALLS_A_ROUND else {"error": "Too many calls."}
            # As with all of a player's words, nothing in a result may open or close a tag.
            content = orjson.dumps(result).decode().replace("<", "‹")
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
        return messages

    def _is_ours(self, call: Json) -> bool:
        """A name that no one offered is ours too, so that the model is told of its mistake."""
        return bool(self.own and call.get("function")) and call["function"].get("name") not in self._their_names

    def _result(self, function: Json) -> Any:
        try:
            arguments = json.loads(function.get("arguments") or "{}")
        except (ValueError, RecursionError):
            return {"error": "The arguments are not valid JSON."}
        try:
            return self._attempt.call(find_tool(function.get("name") or "").checked(arguments))
        except ValidationError as error:
            return {"error": error.message_dict}
        except Http404 as error:
            return {"error": str(error)}


def add_delta(message: Json, delta: Json) -> None:
    """Build a message from a stream. Providers want their own fields, such as reasoning, sent back with a call."""
    for name, value in delta.items():
        if name == "tool_calls":
            for piece in value or ():
                _add_call(message.setdefault(name, []), piece)
        elif isinstance(value, str) and name != "role":
            message[name] = message.get(name, "") + value


def _add_call(calls: list[Json], piece: Json) -> None:
    # Some servers send each call whole, all with the same index or with none.
    same = [c for c in calls if c["index"] == piece.get("index") and piece.get("id") in (None, "", c.get("id"))]
    if not same:
        calls.append({"index": piece.get("index"), "type": "function", "function": {"name": "", "arguments": ""}})
    call, function = (same or calls)[-1], piece.get("function") or {}
    call |= {name: value for name, value in piece.items() if value and name != "function"}
    call["function"]["name"] = function.get("name") or call["function"]["name"]
    call["function"]["arguments"] += function.get("arguments") or ""
