from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories import edit
from memories.api.access import BondView
from memories.api.fields import Body, TimeField
from memories.api.shapes import shape
from memories.erase import clear_bond, erase, plan_erasure
from memories.models import Memory
from memories.models.memory import MOST_IMPORTANT
from memories.present import ErasureOut, MemoryInFull, erasure_out, in_full
from memories.search import MAX_QUERY_LENGTH, matching, on_topics

MAX_ERASED_AT_ONCE = 10_000
STATUSES = [Memory.Status.ACTIVE.value, Memory.Status.FADED.value, Memory.Status.OUTDATED.value]


class FilterSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Memory.Kind.values, required=False)
    status = serializers.ChoiceField(STATUSES, required=False)
    q = serializers.CharField(required=False, max_length=MAX_QUERY_LENGTH)
    topic = serializers.CharField(required=False, max_length=edit.MAX_TOPIC_LENGTH)


class NewMemorySerializer(Body):
    kind = serializers.ChoiceField(Memory.Kind.values)
    text = serializers.CharField(max_length=edit.MAX_MEMORY_LENGTH)
    importance = serializers.IntegerField(required=False, min_value=1, max_value=MOST_IMPORTANT)
    at = TimeField(required=False)
    origin = serializers.ChoiceField([Memory.Origin.GAME.value, Memory.Origin.PLAYER.value], default="game")


class MemoryChangeSerializer(Body):
    text = serializers.CharField(required=False, max_length=edit.MAX_MEMORY_LENGTH)
    locked = serializers.BooleanField(required=False)
    starred = serializers.BooleanField(required=False)
    status = serializers.ChoiceField(["active"], required=False, help_text="Brings a faded memory back.")


class EraseSerializer(Body):
    ids = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_ERASED_AT_ONCE)
    dry_run = serializers.BooleanField(default=False)


class ListView(BondView):
    def page_of(self, memories: QuerySet[Memory]) -> Response:
        return self.get_paginated_response(in_full(self.paginate_queryset(memories) or []))


class MemoriesView(ListView):
    @extend_schema(parameters=[FilterSerializer], responses=shape(MemoryInFull)(many=True))
    def get(self, request: Request, **ids: str) -> Response:
        """The bond's memories, oldest first. `topic` finds those that blocking it would have kept out."""
        bond = self.find_bond()
        filters = self.valid(FilterSerializer, {name: value for name, value in request.query_params.items() if value})
        memories = matching(bond, edit.listed(bond), filters.pop("q", ""))
        if topic := filters.pop("topic", None):
            memories &= on_topics(bond, [topic])
        return self.page_of(memories.filter(**filters))

    @extend_schema(request=NewMemorySerializer, responses={201: shape(MemoryInFull)})
    def post(self, request: Request, **ids: str) -> Response:
        """Write a memory directly."""
        return Response(in_full([edit.add_memory(self.find_bond(), **self.valid(NewMemorySerializer))])[0], 201)


class MemoryView(BondView):
    @extend_schema(responses=shape(MemoryInFull))
    def get(self, request: Request, uid: UUID, **ids: str) -> Response:
        return Response(in_full([get_object_or_404(edit.listed(self.find_bond()), uid=uid)])[0])

    @extend_schema(request=MemoryChangeSerializer, responses=shape(MemoryInFull))
    def patch(self, request: Request, uid: UUID, **ids: str) -> Response:
        """Correct, lock, star or bring back a memory, for the player."""
        bond, changes = self.existing_bond(), self.valid(MemoryChangeSerializer)
        if text := changes.pop("text", None):
            edit.correct(bond, uid, text)
        if changes.pop("status", None):
            edit.revive(bond, uid)
        return Response(in_full([edit.mark(bond, uid, **changes)])[0])

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uid: UUID, **ids: str) -> Response:
        """Erase a memory, the words behind it, and the lines that repeat them."""
        bond = self.existing_bond()
        erase(bond, memories=[get_object_or_404(edit.listed(bond), uid=uid)])
        return Response(status=204)


class EraseView(BondView):
    @extend_schema(request=EraseSerializer, responses=shape(ErasureOut))
    def post(self, request: Request, **ids: str) -> Response:
        """Erase several memories at once or, with `dry_run`, see what would go with them."""
        bond, body = self.existing_bond(), self.valid(EraseSerializer)
        memories = list(edit.listed(bond).filter(uid__in=body["ids"]))
        return Response(erasure_out((plan_erasure if body["dry_run"] else erase)(bond, memories=memories)))


class ClearView(BondView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **ids: str) -> Response:
        """Erase all that the character remembers of the player, and keep the player's preferences."""
        bond = self.find_bond()
        if bond.pk:
            clear_bond(bond)
        return Response(status=204)


class SuggestionsView(ListView):
    @extend_schema(responses=shape(MemoryInFull)(many=True))
    def get(self, request: Request, **ids: str) -> Response:
        """Later statements that contradict a corrected or locked fact, which `challenges` names."""
        return self.page_of(edit.suggestions(self.find_bond()))


class SuggestionView(BondView):
    @extend_schema(request=None, responses=shape(MemoryInFull))
    def post(self, request: Request, uid: UUID, **ids: str) -> Response:
        """Accept it, which outdates the fact that it contradicts."""
        return Response(in_full([edit.accept_suggestion(self.existing_bond(), uid)])[0])

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uid: UUID, **ids: str) -> Response:
        """Dismiss and erase it."""
        edit.dismiss_suggestion(self.existing_bond(), uid)
        return Response(status=204)
