from django.db.models import BigIntegerField
from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories.api.access import BondView, PlayerView
from memories.api.fields import Body
from memories.api.memories import MAX_ERASED_AT_ONCE
from memories.api.shapes import shape
from memories.bonds import save_player
from memories.erase import clear_bonds, erase, plan_erasure
from memories.export import Export, export_player
from memories.present import ErasureOut, erasure_out
from portal.links import Link, issue_link
from portal.readable import readable_export
from portal.wording import LOCALES

NO_STORE = {"Cache-Control": "no-store"}


class LinkView(PlayerView):
    @extend_schema(request=None, responses=shape(Link))
    def post(self, request: Request, player: str) -> Response:
        """A link that signs this player in to the portal. It works once, until `expires_at`."""
        link = issue_link(save_player(self.game, player), base_url=request.build_absolute_uri("/"))
        return Response(link, headers=NO_STORE)


class ExportView(PlayerView):
    @extend_schema(responses=shape(Export))
    def get(self, request: Request, player: str) -> Response:
        """Everything held about the player."""
        return Response(export_player(self.find_player()), headers=NO_STORE)


class ReadableExportView(PlayerView):
    @extend_schema(operation_id="players_export_page", responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, player: str) -> HttpResponse:
        """The export as one self-contained page, in the player's language or else the request's."""
        found = self.find_player()
        with translation.override(LOCALES.get(found.language) or translation.get_language()):
            return readable_export(found)


class ClearPlayerView(PlayerView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, player: str) -> Response:
        """Erase all that every character remembers of the player, and keep the player's preferences."""
        found = self.find_player()
        if found.pk:
            clear_bonds(found.bonds.select_related("character"))
        return Response(status=204)


def _ids(child: serializers.Field) -> serializers.ListField:
    return serializers.ListField(child=child, default=list, max_length=MAX_ERASED_AT_ONCE)


class RecordsSerializer(Body):
    turns = _ids(serializers.CharField())
    tasks = _ids(serializers.CharField())
    triples = _ids(serializers.IntegerField(min_value=1, max_value=BigIntegerField.MAX_BIGINT))
    dry_run = serializers.BooleanField(default=False)


class EraseRecordsView(BondView):
    @extend_schema(request=RecordsSerializer, responses=shape(ErasureOut))
    def post(self, request: Request, **ids: str) -> Response:
        """Erase turns, tasks or triples for the player, by their ids in the export, with all that came of them."""
        bond, body = self.existing_bond(), self.valid(RecordsSerializer)
        plan = (plan_erasure if body["dry_run"] else erase)(
            bond,
            turns=list(bond.turns.filter(external_id__in=body["turns"])),
            tasks=list(bond.tasks.filter(task_id__in=body["tasks"])),
            triples=list(bond.triples.filter(pk__in=body["triples"])),
        )
        return Response(erasure_out(plan))
