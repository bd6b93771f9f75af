from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories.api.access import BondView
from memories.api.fields import Body
from memories.api.shapes import shape
from memories.consolidate import Counts, consolidate_now


class ConsolidateSerializer(Body):
    dry_run = serializers.BooleanField(default=False)


class ConsolidateView(BondView):
    @extend_schema(request=ConsolidateSerializer, responses=shape(Counts))
    def post(self, request: Request, **ids: str) -> Response:
        """Score, merge, promote and forget now. A dry run gives the counts for the turns read so far."""
        bond, body = self.find_bond(), self.valid(ConsolidateSerializer)
        # Imports take this option in the address, and ignoring it here would forget for real.
        dry_run = body["dry_run"] or self.valid(ConsolidateSerializer, request.query_params)["dry_run"]
        return Response(consolidate_now(bond.pk, dry_run=dry_run) if bond.pk else Counts())
