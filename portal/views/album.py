"""The shelf, and each character's memories."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memories import edit
from memories.models import Bond, Memory
from memories.search import matching
from portal.cards import cards_for, in_sections, on_timeline
from portal.forms import SearchForm
from portal.pages import PortalRequest, page_of, private

FILTERS = {
    "starred": Q(starred=True),
    "locked": Q(locked=True),
    "faded": Q(status=Memory.Status.FADED),
}
# More appear as these are answered.
SUGGESTIONS_AT_ONCE = 3


@private
@require_safe
def shelf(request: PortalRequest) -> HttpResponse:
    bonds, waiting = request.visit.bonds, Q(status=Memory.Status.SUGGESTED)
    counts = Memory.objects.filter(bond__in=bonds).values("bond")
    counts = counts.annotate(memories=Count("id", filter=~waiting), waiting=Count("id", filter=waiting))
    by_bond = {row["bond"]: row for row in counts}
    return render(request, "portal/shelf.html", {"albums": [(bond, by_bond.get(bond.pk)) for bond in bonds]})


@private
def memories(request: PortalRequest, bond: Bond, kind: str) -> HttpResponse:
    """Events or facts. A search covers both, and is posted so that its words stay out of logs and history."""
    search = SearchForm(request.POST)
    listed = edit.listed(bond)
    context: dict[str, Any] = {"bond": bond, "kind": kind, "search": search}
    if not search.is_valid():
        chosen = listed.none()
    elif query := search.cleaned_data["q"]:
        chosen = on_timeline(matching(bond, listed, query))
        context["searching"] = True
    else:
        listed = listed.filter(kind=kind)
        show = request.GET.get("show", "")
        chosen = (on_timeline if kind == Memory.Kind.EVENT else in_sections)(listed.filter(FILTERS.get(show, Q())))
        context |= {
            "show": show if show in FILTERS else "",
            "counts": listed.aggregate(**{f"{name}_count": Count("id", filter=rule) for name, rule in FILTERS.items()}),
            "suggestions": edit.suggestions(bond).select_related("challenges").order_by("id")[:SUGGESTIONS_AT_ONCE],
        }
    page = page_of(chosen.prefetch_related("replaced_by"), request.POST if "searching" in context else request.GET)
    context |= {"page": page, "cards": cards_for(page)}
    return render(request, "portal/memories.html#listing" if request.htmx else "portal/memories.html", context)
