"""The palace beside a character's form: its list, its editor, and the check of the whole."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from characters.admin.forms import BulkForm, EntryForm, FilterForm
from characters.admin.pages import character_view, editor, page, require
from characters.editing import add_entry, change_entries, change_entry, write_palace
from characters.lint import Kind, lint_entry, lint_palace
from characters.models import Character
from characters.rewriting import rewrite_in_her_voice
from language.llm import LlmError, get_llm

PAGE_SIZE = 25


def palace_context(character: Character, query: QueryDict) -> dict[str, Any]:
    filters = FilterForm(query)
    entries = filters.entries(character)
    if key := query.get("entry", "").replace("\0", ""):
        entries = entries.filter(key=key)
    return {
        "character": character,
        "filters": filters,
        "bulk": BulkForm(),
        "only_entry": key,
        "entries": Paginator(entries, PAGE_SIZE).get_page(query.get("page")),
        "totals": _totals(character),
    }


@character_view
def entry_list(request: HttpRequest, character: Character) -> HttpResponse:
    return page(request, **palace_context(character, request.GET), template="palace.html#list")


@require_POST
@character_view
def bulk_edit(request: HttpRequest, character: Character) -> HttpResponse:
    """Acts on the ticked entries, or on all that the filters match."""
    chosen = FilterForm(request.POST).entries(character)
    if "every" not in request.POST:
        chosen = chosen.filter(key__in=[key for key in request.POST.getlist("chosen") if key.isprintable()])
    form = BulkForm(request.POST)
    if "remove" in request.POST:
        require(request, "delete_palaceentry")
        write_palace(character, removed=(removed := list(chosen)), by=editor(request))
        notice = _("Entries removed: %(count)d. History can bring them back.") % {"count": len(removed)}
    elif form.is_valid() and form.changes():
        require(request, "change_palaceentry")
        changed = change_entries(character, chosen, by=editor(request), **form.changes())
        notice = _("Entries changed: %(count)d.") % {"count": len(changed)}
    else:
        notice = _("Nothing was changed. Choose a tier, weight, secrecy or emotion to set.")
    return page(request, **palace_context(character, request.POST), template="palace.html#list", notice=notice)


@character_view
def entry_card(request: HttpRequest, character: Character, key: str) -> HttpResponse:
    return page(request, character, "entry.html#card", entry=get_object_or_404(character.palace, key=key))


@character_view
def entry_editor(request: HttpRequest, character: Character, key: str = "") -> HttpResponse:
    require(request, "change_palaceentry" if key else "add_palaceentry")
    entry = get_object_or_404(character.palace, key=key) if key else None
    form = EntryForm(request.POST or None, instance=entry, auto_id=f"{key or 'new'}_%s")
    if form.is_valid():
        if entry:
            # Only what was edited, so that new words can clear the flag for rewriting.
            edited = {name: form.cleaned_data[name] for name in form.changed_data}
            saved = change_entry(entry, by=editor(request), **edited)
        else:
            saved = add_entry(character, by=editor(request), **form.cleaned_data)
        findings = lint_entry(character, saved.key)
        template = "entry.html#saved"
        return page(request, character, template, entry=saved, findings=findings, totals=_totals(character))
    return page(request, character, "entry.html#editor", form=form, key=key)


@require_POST
@character_view
def rewrite(request: HttpRequest, character: Character) -> HttpResponse:
    """Proposes; saves nothing."""
    require(request, "change_palaceentry")
    llm, text = get_llm(), request.POST.get("content", "").strip()
    outcome: dict[str, Any] = {"no_llm": llm is None}
    if llm and not text:
        outcome["problem"] = _("Write something to rewrite first.")
    elif llm:
        try:
            outcome["proposal"] = rewrite_in_her_voice(character, text, llm)
        except LlmError as error:
            outcome["problem"] = str(error)
    return page(request, character, "entry.html#proposal", **outcome)


@character_view
def check(request: HttpRequest, character: Character) -> HttpResponse:
    findings = lint_palace(character)
    counts = Counter(finding.kind for finding in findings)
    kind = request.GET.get("kind", "")
    return page(
        request,
        character,
        "check.html",
        title=_("Check"),
        kind=kind,
        kinds=[(each, counts[each]) for each in Kind],
        total=len(findings),
        findings=Paginator([f for f in findings if kind in ("", f.kind)], PAGE_SIZE).get_page(request.GET.get("page")),
    )


def _totals(character: Character) -> dict[str, int]:
    return character.palace.aggregate(all=Count("pk"), secret=Count("pk", filter=Q(is_secret=True)))
