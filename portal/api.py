from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memories.api.access import PlayerView
from memories.api.shapes import shape
from memories.bonds import save_player
from memories.erase import clear_bonds
from memories.export import Export, export_player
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
