"""What is held across all characters, and downloading it."""

import orjson
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memories.export import export_player
from portal.pages import PortalRequest, private
from portal.readable import download, readable_export


@private
@require_safe
def show(request: PortalRequest) -> HttpResponse:
    return render(request, "portal/account.html")


@private
@require_safe
def export_json(request: PortalRequest) -> HttpResponse:
    body = orjson.dumps(export_player(request.visit.player), option=orjson.OPT_INDENT_2)
    return download(body, "application/json", "json")


@private
@require_safe
def export_page(request: PortalRequest) -> HttpResponse:
    return readable_export(request.visit.player)
