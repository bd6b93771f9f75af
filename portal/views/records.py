"""Everything held in a bond that is not a memory, so that nothing is hidden."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memories.models import Bond
from memories.relationship import history
from portal.pages import PortalRequest, page_of, private

SECTIONS: dict[str, Callable[[Bond], Any]] = {
    "lines": lambda bond: bond.turns.exclude(text="").defer("vector", "terms").order_by("-at", "-id"),
    "tasks": lambda bond: bond.tasks.order_by("-used_at", "-id"),
    "notes": lambda bond: bond.triples.defer("vector").order_by("-id"),
    "changes": lambda bond: history(bond)[::-1],
}


@private
@require_safe
def records(request: PortalRequest, bond: Bond, section: str) -> HttpResponse:
    context = {"bond": bond, "section": section, "page": page_of(SECTIONS[section](bond), request.GET)}
    return render(request, f"portal/records/{section}.html", context)
