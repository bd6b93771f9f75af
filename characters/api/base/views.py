from collections.abc import Callable
from functools import cache
from typing import Any, cast

from django.http import Http404
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

from characters.api.base.auth import Caller
from characters.models import Character, Game

MAX_ID_LENGTH = 128


def may_be_id(value: str) -> bool:
    return len(value) <= MAX_ID_LENGTH and "\0" not in value


class GameView(GenericAPIView):
    """A route that a game calls with its key."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        for name, value in kwargs.items():
            if isinstance(value, str) and not may_be_id(value):
                raise ValidationError({name: [f"An id is at most {MAX_ID_LENGTH} characters, with no NUL."]})

    @property
    def caller(self) -> Caller:
        return cast(Caller, self.request.auth)

    @property
    def game(self) -> Game:
        return self.caller.game

    def find_character(self) -> Character:
        """The character in the URL. Another game's and a missing one give the same 404."""
        character = self.game.characters.filter(external_id=self.kwargs["character"]).first()
        if character is None:
            raise Http404("No such character.")
        return character

    def valid(self, serializer: Callable[[], BaseSerializer], data: Any = None) -> Any:
        """The checked request body, or `data`."""
        return _built(serializer).run_validation(self.request.data if data is None else data)


@cache
def _built(serializer: Callable[[], BaseSerializer]) -> BaseSerializer:
    """Building a serializer copies all its fields, and checking with one changes nothing in it."""
    return serializer()
