from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories import relationship
from memories.api.access import BondView
from memories.api.fields import Body
from memories.api.shapes import shape
from memories.api.tokens import issue_token
from memories.bonds import saved
from memories.edit import MAX_TOPIC_LENGTH, MAX_TOPICS, set_preferences
from memories.erase import erase_bonds
from memories.models import Bond, RelationshipChange
from memories.relationship.ledger import HIGHEST


class TokenSerializer(serializers.Serializer):
    token = serializers.CharField()
    expires_at = serializers.DateTimeField()


class PreferencesSerializer(Body):
    depth = serializers.ChoiceField(Bond.Depth.values, required=False)
    paused = serializers.BooleanField(required=False)
    blocked_topics = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TOPIC_LENGTH), max_length=MAX_TOPICS, required=False
    )


class NumbersSerializer(Body):
    familiarity = serializers.IntegerField(required=False, min_value=0, max_value=HIGHEST)
    trust = serializers.IntegerField(required=False, min_value=0, max_value=HIGHEST)
    affinity = serializers.IntegerField(required=False, min_value=0, max_value=HIGHEST)


class WholeBondView(BondView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, **ids: str) -> Response:
        """Erase the bond, and end its tokens."""
        erase_bonds(Bond.objects.filter(pk=self.find_bond().pk))
        return Response(status=204)


class TokenView(BondView):
    @extend_schema(request=None, responses=TokenSerializer)
    def post(self, request: Request, **ids: str) -> Response:
        """A token for a client. It opens this bond's turns, recall, tools and chat, and nothing else."""
        token, expires_at = issue_token(saved(self.find_bond()), key_id=self.caller.key_id)
        return Response({"token": token, "expires_at": expires_at})


class PreferencesView(BondView):
    serializer_class = PreferencesSerializer

    def get(self, request: Request, **ids: str) -> Response:
        return Response(PreferencesSerializer(self.find_bond()).data)

    def patch(self, request: Request, **ids: str) -> Response:
        bond = set_preferences(self.find_bond(), **self.valid(PreferencesSerializer))
        return Response(PreferencesSerializer(bond).data)


class RelationshipView(BondView):
    @extend_schema(responses=shape(relationship.Standing))
    def get(self, request: Request, **ids: str) -> Response:
        return Response(relationship.standing(self.find_bond()))

    @extend_schema(request=NumbersSerializer, responses=shape(relationship.Standing))
    def patch(self, request: Request, **ids: str) -> Response:
        """Set the numbers, for a game with its own meter."""
        bond, numbers = self.find_bond(), self.valid(NumbersSerializer)
        if numbers:
            bond = saved(bond)
            relationship.set_numbers(bond, **numbers)
        return Response(relationship.standing(bond))


class ChangesView(BondView):
    @extend_schema(responses=shape(relationship.Cause)(many=True))
    def get(self, request: Request, **ids: str) -> Response:
        """Every change to the relationship, with its cause."""
        bond = self.find_bond()
        page = self.paginate_queryset(RelationshipChange.objects.filter(bond__uid=bond.uid).only("pk")) or []
        wanted = {change.pk for change in page}
        return self.get_paginated_response([cause for cause in relationship.history(bond) if cause.id in wanted])


class ConflictView(BondView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, conflict: int, **ids: str) -> Response:
        """Dismiss a conflict that was only a joke, which undoes its effect."""
        relationship.dismiss_conflict(self.existing_bond(), conflict)
        return Response(status=204)
