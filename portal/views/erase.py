"""Deleting. Every route first shows what would go, and acts only once that is confirmed."""

from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from memories.erase import clear_bonds, erase, erase_player, holdings, plan_erasure
from memories.models import Bond
from portal import sessions
from portal.pages import PortalRequest, done, private

# The form's fields, each named for the bond's rows that it picks from, and the key that it holds.
PICKED_BY = {"memories": "uid", "excerpts": "pk", "turns": "pk", "triples": "pk", "tasks": "pk"}


@private
def some(request: PortalRequest, bond: Bond) -> HttpResponse:
    moments = reverse("portal:moments", args=[bond.uid])
    if request.method != "POST":  # the language switch comes back here
        return redirect(moments)
    # A confirmation sends many keys in one field, since Django limits the number of fields.
    picks = {name: " ".join(request.POST.getlist(name)).split() for name in PICKED_BY if name in request.POST}
    if not picks:
        return done(request, "unchosen", moments)
    chosen = _chosen(bond, picks)
    if "confirmed" in request.POST:
        erase(bond, **chosen)
        return done(request, "erased", moments)
    plan = plan_erasure(bond, **chosen)
    context = {"bond": bond, "picks": picks, "plan": plan, "lines": [turn for turn in plan.turns if turn.text]}
    return render(request, "portal/erase.html", context)


@private
def album(request: PortalRequest, bond: Bond) -> HttpResponse:
    if request.method != "POST":
        return render(request, "portal/clear.html", {"bond": bond, "held": holdings([bond])})
    clear_bonds([bond])
    return done(request, "erased", reverse("portal:moments", args=[bond.uid]), leave=True)


@private
def everything(request: PortalRequest) -> HttpResponse:
    visit = request.visit
    if request.method != "POST":
        return render(request, "portal/clear.html", {"held": holdings(visit.bonds)})
    if "account" not in request.POST:
        clear_bonds(visit.bonds)
        return done(request, "erased", reverse("portal:shelf"), leave=True)
    erase_player(visit.player)
    response = (HttpResponseClientRedirect if request.htmx else redirect)(f"{reverse('portal:goodbye')}?erased")
    sessions.sign_out(request, response)
    return response


def _chosen(bond: Bond, picks: dict[str, list[str]]) -> dict[str, Any]:
    with suppress(ValueError, ValidationError):  # a malformed key names nothing
        chosen = {
            name: list(getattr(bond, name).filter(**{f"{PICKED_BY[name]}__in": keys})) for name, keys in picks.items()
        }
        if any(chosen.values()):
            return chosen
    raise Http404
