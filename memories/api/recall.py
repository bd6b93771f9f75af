from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories.api.access import ClientView
from memories.api.fields import Body, TimeField, game_day
from memories.api.shapes import shape
from memories.recall import DEFAULT_BUDGET, DEFAULT_LIMIT, MAX_BUDGET, MAX_LIMIT, MIN_BUDGET, Recall, recall
from memories.turns import MAX_TURN_LENGTH


class CueSerializer(Body):
    text = serializers.CharField(max_length=MAX_TURN_LENGTH, allow_blank=True)
    at = TimeField(required=False)
    day = game_day()
    limit = serializers.IntegerField(default=DEFAULT_LIMIT, min_value=0, max_value=MAX_LIMIT)
    budget = serializers.IntegerField(
        default=DEFAULT_BUDGET, min_value=MIN_BUDGET, max_value=MAX_BUDGET, help_text="Tokens for `context`."
    )
    public = serializers.BooleanField(default=False)
    explain = serializers.BooleanField(default=False)


class RecallView(ClientView):
    @extend_schema(request=CueSerializer, responses=shape(Recall))
    def post(self, request: Request, **ids: str) -> Response:
        """What the character has in mind on hearing this line, and the prompt text for it. Writes nothing."""
        return Response(recall(self.find_bond(), **self.valid(CueSerializer)))
