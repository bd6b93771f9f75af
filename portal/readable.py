"""The export as a file to keep."""

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.http import content_disposition_header

from memories.export import export_player
from memories.models import Player


def readable_export(player: Player) -> HttpResponse:
    """One page in the active language, which needs no other file and no network."""
    export = export_player(player)
    with timezone.override(export.player.timezone):
        return download(
            render_to_string("portal/export/page.html", {"export": export}), "text/html; charset=utf-8", "html"
        )


def download(body: str | bytes, content_type: str, suffix: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"memories-{timezone.localdate()}.{suffix}")
    return HttpResponse(body, content_type, headers={"Content-Disposition": disposition, "Cache-Control": "no-store"})
