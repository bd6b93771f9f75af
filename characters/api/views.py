from django.http import Http404, HttpRequest, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from characters.api.base.views import GameView
from characters.api.serializers import (
    CharacterSerializer,
    EntryQuery,
    EntrySerializer,
    ExportQuery,
    ImportQuery,
    ImportResult,
)
from characters.editing import add_entry, change_entry, save_character, write_palace
from characters.files import apply_import, download, plan_import
from characters.files.exporting import CONTENT_TYPES
from characters.models import PalaceEntry


@extend_schema(tags=["characters"])
class CharactersView(GameView):
    serializer_class = CharacterSerializer

    @extend_schema(operation_id="characters_list", responses=CharacterSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The game's characters."""
        page = self.paginate_queryset(self.game.characters.all())
        return self.get_paginated_response(CharacterSerializer(page, many=True).data)


@extend_schema(tags=["characters"])
class CharacterView(GameView):
    serializer_class = CharacterSerializer

    def get(self, request: Request, character: str) -> Response:
        """One character."""
        return Response(CharacterSerializer(self.find_character()).data)

    def put(self, request: Request, character: str) -> Response:
        """Create or update a character. Fields that are left out keep their values."""
        saved = save_character(self.game, character, **self.valid(CharacterSerializer))
        return Response(CharacterSerializer(saved).data)


@extend_schema(tags=["palace"])
class PalaceView(GameView):
    serializer_class = EntrySerializer

    @extend_schema(operation_id="palace_list", parameters=[EntryQuery], responses=EntrySerializer(many=True))
    def get(self, request: Request, character: str) -> Response:
        """Her entries as they were written, secrets included: this is for the game's server, not for players."""
        query = self.valid(EntryQuery, request.query_params)
        entries = self.find_character().palace.defer("vector").mentioning(query.get("q", ""))
        if "tier" in query:
            entries = entries.filter(tier=query["tier"])
        return self.get_paginated_response(EntrySerializer(self.paginate_queryset(entries), many=True).data)

    @extend_schema(responses={201: EntrySerializer})
    def post(self, request: Request, character: str) -> Response:
        """Add an entry."""
        entry = add_entry(self.find_character(), **self.valid(EntrySerializer))
        return Response(EntrySerializer(entry).data, status.HTTP_201_CREATED)


@extend_schema(tags=["palace"])
class EntryView(GameView):
    serializer_class = EntrySerializer

    def get(self, request: Request, character: str, id: str) -> Response:
        """One entry."""
        return Response(EntrySerializer(self.find_entry()).data)

    def patch(self, request: Request, character: str, id: str) -> Response:
        """Change an entry. The next recall uses it."""
        entry = self.find_entry()
        change = EntrySerializer(data=request.data, partial=True)
        change.is_valid(raise_exception=True)
        return Response(EntrySerializer(change_entry(entry, **change.validated_data)).data)

    def delete(self, request: Request, character: str, id: str) -> Response:
        """Remove an entry. The admin's history can bring it back."""
        entry = self.find_entry()
        write_palace(entry.character, removed=[entry])
        return Response(status=status.HTTP_204_NO_CONTENT)

    def find_entry(self) -> PalaceEntry:
        entry = self.find_character().palace.filter(key=self.kwargs["id"]).first()
        if entry is None:
            raise Http404("No such entry.")
        return entry


class ImportView(GameView):
    @extend_schema(
        tags=["palace"],
        parameters=[ImportQuery],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=ImportResult,
    )
    def post(self, request: Request, character: str) -> Response:
        """Import palace JSON, CSV, xlsx, a character card or World Info, sent as the body. All or nothing."""
        query = self.valid(ImportQuery, request.query_params.dict())
        plans = plan_import(self.game, _file_in(request._request), external_id=character, replace=query["replace"])
        return Response((plans if query["dry_run"] else apply_import(self.game, plans))[0].counts())


def _file_in(request: HttpRequest) -> bytes:
    """`curl -F` wraps the file in a form, whose boundaries must not be read as rows."""
    if request.body.startswith(b"--") and request.FILES:
        return request.FILES.getlist(next(iter(request.FILES)))[0].read()
    return request.body


class ExportView(GameView):
    @extend_schema(
        tags=["palace"],
        parameters=[ExportQuery],
        responses={(200, "application/json"): OpenApiTypes.OBJECT, (200, CONTENT_TYPES["xlsx"]): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, character: str) -> HttpResponse:
        """The palace as JSON or xlsx. Edited and imported again, its entries are updated in place."""
        return download(self.find_character(), self.valid(ExportQuery, request.query_params)["format"])
