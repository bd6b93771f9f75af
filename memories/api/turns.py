from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories.api.access import ClientView
from memories.api.fields import Body, TimeField, game_day, label
from memories.erase import take_back_turn
from memories.models import Speaker
from memories.remember import read_bond, read_soon
from memories.turns import MAX_BATCH_LENGTH, MAX_TURN_LENGTH, MAX_TURNS, NewTurn, post_turns


class TurnSerializer(Body):
    speaker = serializers.ChoiceField(Speaker.values)
    text = serializers.CharField(max_length=MAX_TURN_LENGTH, trim_whitespace=False)
    id = serializers.CharField(required=False, max_length=128)
    at = TimeField(required=False)
    session = label()
    day = game_day()
    place = label()
    public = serializers.BooleanField(required=False)


class TurnsSerializer(Body):
    turns = serializers.ListField(child=TurnSerializer(), max_length=MAX_TURNS)
    wait = serializers.BooleanField(default=False)

    def validate_turns(self, turns: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if sum(len(turn["text"]) for turn in turns) > MAX_BATCH_LENGTH:
            raise serializers.ValidationError(f"One call takes up to {MAX_BATCH_LENGTH:,} characters of text.")
        return turns


class TurnIdsSerializer(serializers.Serializer):
    ids = serializers.ListField(child=serializers.CharField())


class TurnsView(ClientView):
    @extend_schema(request=TurnsSerializer, responses={200: TurnIdsSerializer, 202: TurnIdsSerializer})
    def post(self, request: Request, **ids: str) -> Response:
        """Store what was said. 202 once stored or, with `wait`, 200 once read into memories."""
        bond, body = self.find_bond(), self.valid(TurnsSerializer)
        turns = [NewTurn(**turn) for turn in body["turns"]]
        bond = post_turns(bond, turns, from_client=self.caller.bond_uid is not None)
        (read_bond if body["wait"] else read_soon)(bond.pk)
        return Response({"ids": [turn.id for turn in turns]}, 200 if body["wait"] else 202)


class TurnView(ClientView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, turn: str, **ids: str) -> Response:
        """Take a turn back, with all that came of it."""
        take_back_turn(self.existing_bond(), turn)
        return Response(status=204)
