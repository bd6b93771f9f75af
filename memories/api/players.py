from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from timezone_field import TimeZoneField

from characters.models import Language
from memories.api.access import PlayerView
from memories.api.fields import Body, label
from memories.bonds import save_player
from memories.erase import erase_player


class PlayerSerializer(Body):
    id = serializers.CharField(source="external_id", read_only=True)
    name = label()
    language = serializers.ChoiceField(Language.values, required=False, allow_blank=True)
    timezone = serializers.CharField(required=False, allow_null=True, max_length=64)

    def validate_timezone(self, name: str) -> ZoneInfo:
        try:
            return TimeZoneField().clean(name, None)
        except (ValidationError, ValueError, OSError):
            raise serializers.ValidationError("Give an IANA time zone, such as Asia/Shanghai.") from None


class WholePlayerView(PlayerView):
    serializer_class = PlayerSerializer

    def get(self, request: Request, player: str) -> Response:
        return Response(PlayerSerializer(self.find_player()).data)

    def put(self, request: Request, player: str) -> Response:
        """Fields that are left out keep their values."""
        return Response(PlayerSerializer(save_player(self.game, player, **self.valid(PlayerSerializer))).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, player: str) -> Response:
        """Erase everything held about the player, and end their tokens and portal sessions."""
        erase_player(self.find_player())
        return Response(status=204)
