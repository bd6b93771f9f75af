from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from django.http import HttpResponseBase, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from characters.api.base.json import JsonRenderer
from characters.api.base.views import MAX_ID_LENGTH
from language.llm import get_llm
from memories.api.access import ClientView
from memories.api.shapes import shape
from memories.chat.errors import ChatError, error_body, openai_error
from memories.chat.exchange import Attempt
from memories.chat.history import History
from memories.chat.reply import Reply
from memories.chat.request import ChatRequest
from memories.chat.upstream import Json

NO_MODEL = (
    "Chat needs a language model, and none is set up. Set JIDE_LLM_URL, JIDE_LLM_MODEL and, if its server wants one, "
    "JIDE_LLM_KEY, then start Jide again. Turns, recall and tools work without one."
)


@dataclass(frozen=True)
class ChatModel:
    id: str
    object: str = "model"
    created: int = 0
    owned_by: str = "jide"


@dataclass(frozen=True)
class ChatModels:
    data: list[ChatModel]
    object: str = "list"


class IdsSerializer(serializers.Serializer):
    model = serializers.CharField(max_length=MAX_ID_LENGTH, error_messages={"blank": "Give the character's id."})
    user = serializers.RegexField(
        r"^[^/]+$",
        max_length=MAX_ID_LENGTH,
        trim_whitespace=False,
        error_messages={"blank": "Give the player's id.", "invalid": "An id cannot hold a slash."},
    )


class OpenAiView(ClientView):
    def get_exception_handler(self) -> Callable[..., Response | None]:
        return openai_error


class CompletionsView(OpenAiView):
    @extend_schema(
        request=shape(ChatRequest),
        responses={
            (200, "application/json"): OpenApiResponse(OpenApiTypes.OBJECT, "OpenAI's chat completion."),
            (200, "text/event-stream"): OpenApiResponse(OpenApiTypes.STR, "OpenAI's chat completion, or its chunks."),
        },
    )
    def post(self, request: Request, **ids: str) -> HttpResponseBase:
        """Chat with the character, who recalls, answers and remembers."""
        body = ChatRequest.checked(request.data)
        if ids:
            bond = self.find_bond()
        else:
            named = self.valid(IdsSerializer, {"model": body.model, "user": body.user})
            bond = self.open_bond(named["model"], named["user"])
        if (llm := get_llm()) is None:
            # Not a 5xx, which clients would retry and often not show.
            raise ChatError(400, "no_model", NO_MODEL)
        reply = Reply(llm, Attempt(bond, body, History(body.messages), from_client=self.caller.bond_uid is not None))
        if not body.stream:
            return Response(reply.whole())
        headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        return StreamingHttpResponse(Events(reply.chunks()), "text/event-stream", headers=headers)


class ModelsView(OpenAiView):
    @extend_schema(responses=shape(ChatModels))
    def get(self, request: Request, **ids: str) -> Response:
        """The characters that can be chatted with here, as OpenAI models."""
        characters = self.game.characters.order_by("external_id")
        if ids:
            characters = characters.filter(pk=self.find_bond().character.pk)
        elif self.caller.bond_uid:
            characters = characters.filter(bonds__uid=self.caller.bond_uid)
        return Response(ChatModels([ChatModel(name) for name in characters.values_list("external_id", flat=True)]))


class Events:
    """Server-sent events. The first chunk is fetched at once, so that an early failure still gets its HTTP status."""

    def __init__(self, chunks: Generator[Json, None, None]) -> None:
        self._first, self._chunks = next(chunks), chunks

    def __iter__(self) -> Iterator[bytes]:
        yield _event(self._first)
        try:
            yield from map(_event, self._chunks)
        except ChatError as error:
            yield _event(error_body(error.status_code, {"detail": error.detail}))
        else:
            yield b"data: [DONE]\n\n"

    def close(self) -> None:
        self._chunks.close()


def _event(data: Json) -> bytes:
    return b"data: %s\n\n" % JsonRenderer().render(data)
