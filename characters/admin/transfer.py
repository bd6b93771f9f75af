"""Import with a preview, and export."""

import hashlib
from dataclasses import dataclass

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from characters.admin.forms import ImportForm
from characters.admin.pages import FieldChange, character_view, editor, field_changes, page, require
from characters.admin.scope import games_of
from characters.editing import ENTRY_FIELDS, differences, revised_character
from characters.files import EXPORTS, LARGEST_FILE, Plan, apply_import, download, plan_import
from characters.models import Character, PalaceEntry

# Of each kind of change.
ENTRIES_SHOWN = 50


@dataclass(frozen=True)
class Preview:
    plan: Plan
    name: str
    persona: list[FieldChange]
    updates: list[tuple[PalaceEntry, list[FieldChange]]]


@character_view
def export(request: HttpRequest, character: Character, extension: str) -> HttpResponse:
    if extension not in EXPORTS:
        raise Http404
    return download(character, extension)


def import_file(request: HttpRequest, character: Character | None = None) -> HttpResponse:
    """The browser sends the file again to confirm, so nothing is kept between the two steps."""
    require(request, "add_palaceentry", "change_palaceentry", "view_character")
    games = games_of(request).order_by("name")
    if request.method != "POST":
        initial = {"game": character.game, "external_id": character.external_id} if character else {}
        return page(request, character, "import.html", title=_("Import"), form=ImportForm(initial=initial, games=games))
    form = ImportForm(request.POST, request.FILES, games=games)
    try:
        if not form.is_valid():
            raise ValidationError([f"{form[name].label}: {why[0]}" for name, why in form.errors.items()])
        game, external_id, replace = (form.cleaned_data[name] for name in ("game", "external_id", "replace"))
        data = form.cleaned_data["file"].read(LARGEST_FILE + 1)
        plans = plan_import(game, data, external_id=external_id, replace=replace)
        for plan in plans:
            require(request, *_permissions_for(plan))
        fingerprint = _fingerprint(data, plans)
        if form.cleaned_data["previewed"] == fingerprint:
            return _finished(request, apply_import(game, plans, by=editor(request)))
    except ValidationError as error:
        return page(request, character, "import.html#preview", errors=error.messages)
    return page(
        request,
        character,
        "import.html#preview",
        previews=[_preview(plan) for plan in plans],
        shown=ENTRIES_SHOWN,
        fingerprint=fingerprint,
        is_stale=bool(form.cleaned_data["previewed"]),
        changes_anything=any(plan.persona or plan.written or plan.removed for plan in plans),
    )


def _permissions_for(plan: Plan) -> list[str]:
    needed = {
        "add_character": plan.character.pk is None,
        "change_character": plan.character.pk and plan.persona,
        "delete_palaceentry": plan.removed,
    }
    return [codename for codename, is_needed in needed.items() if is_needed]


def _fingerprint(data: bytes, plans: list[Plan]) -> str:
    state = [(p.character.game_id, p.character.external_id, p.character.revision, p.replace) for p in plans]
    return hashlib.sha256(data + repr(state).encode()).hexdigest()


def _preview(plan: Plan) -> Preview:
    revised = revised_character(plan.character, **plan.persona)
    # A new character has no old values to strike out.
    before = plan.character if plan.character.pk else Character(language="")
    return Preview(
        plan,
        revised.name,
        field_changes(Character, before, revised, plan.persona),
        [
            (each.new, field_changes(PalaceEntry, each.old, each.new, differences(each.old, each.new, ENTRY_FIELDS)))
            for each in plan.updated[:ENTRIES_SHOWN]
        ],
    )


def _finished(request: HttpRequest, plans: list[Plan]) -> HttpResponse:
    summary = _("%(name)s: %(created)d added, %(updated)d updated, %(unchanged)d unchanged, %(removed)d removed.")
    for plan in plans:
        messages.success(request, summary % {"name": plan.character.name, **plan.counts()})
    if len(plans) > 1:
        return HttpResponseClientRedirect(reverse("admin:characters_character_changelist"))
    return HttpResponseClientRedirect(reverse("admin:characters_character_change", args=[plans[0].character.pk]))
