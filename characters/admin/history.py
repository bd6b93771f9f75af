"""One timeline for a character and her palace, with a way back to any version."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from characters import history
from characters.admin.pages import character_view, editor, field_changes, page, require
from characters.models import Character, PalaceEntry

PAGE_SIZE = 30


@character_view
def timeline(request: HttpRequest, character: Character) -> HttpResponse:
    key = request.GET.get("entry", "").replace("\0", "")
    rows = Paginator(history.timeline(character, key=key), PAGE_SIZE).get_page(request.GET.get("page"))
    versions = [
        (each, field_changes(PalaceEntry if each.is_entry else Character, each.before, each.record, each.changed))
        for each in history.versions(character, list(rows))
    ]
    return page(request, character, "history.html", title=_("History"), rows=rows, versions=versions, only_entry=key)


@require_POST
@character_view
def revert_character(request: HttpRequest, character: Character, version: int) -> HttpResponse:
    require(request, "change_character")
    history.revert_character(character, get_object_or_404(character.history, pk=version), by=editor(request))
    return _reverted(request, character)


@require_POST
@character_view
def revert_entry(request: HttpRequest, character: Character, version: int) -> HttpResponse:
    require(request, "add_palaceentry", "change_palaceentry")
    history.revert_entry(character, get_object_or_404(history.entry_records(character), pk=version), by=editor(request))
    return _reverted(request, character)


def _reverted(request: HttpRequest, character: Character) -> HttpResponse:
    messages.success(request, _("That version is back, from the next recall on."))
    return redirect("admin:characters_character_history", character.pk)
