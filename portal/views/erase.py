"""Deleting. Every route first shows what would go, and acts only on a second, confirming post."""

from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from memories.erase import clear_bonds, erase, erase_player, holdings, plan_erasure
from memories.models import Bond
from memories.search import topic_matches
from portal import sessions
from portal.forms import TopicForm
from portal.pages import PortalRequest, done, private

# The form's fields, each named for the bond's rows that it picks from, and the key that it holds.
PICKED_BY = {"memories": "uid", "excerpts": "pk", "turns": "pk", "triples": "pk", "tasks": "pk"}


@private
def some(request: PortalRequest, bond: Bond) -> HttpResponse:
    """Erase the picked rows, or all that matches a topic."""
    album = reverse("portal:moments", args=[bond.uid])
    if request.method != "POST":
        return redirect(album)
    picks = {name: _posted(request.POST, name) for name in PICKED_BY if name in request.POST}
    confirmed = "confirmed" in request.POST
    topic = TopicForm(request.POST)
    if not picks:
        return (
            offer(request, bond, topic.cleaned_data["topic"]) if topic.is_valid() else done(request, "unchosen", album)
        )
    chosen = _chosen(bond, picks)
    if not confirmed:
        return _confirmation(request, bond, chosen)
    erase(bond, **chosen)
    return done(request, "erased", album)


def offer(request: PortalRequest, bond: Bond, topic: str, *, otherwise: str = "unmatched") -> HttpResponse:
    """Offer to erase what matches the topic, or give the notice `otherwise`."""
    chosen = topic_matches(bond, [topic])._asdict()
    if not any(chosen.values()):
        return done(request, otherwise, reverse("portal:preferences", args=[bond.uid]))
    return _confirmation(request, bond, chosen, topic=topic)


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


def _posted(data: QueryDict, name: str) -> list[str]:
    """A confirmation sends many keys in one field, since Django limits the number of fields."""
    return " ".join(data.getlist(name)).split()


def _chosen(bond: Bond, picks: dict[str, list[str]]) -> dict[str, list[Any]]:
    with suppress(ValueError, ValidationError):  # a malformed key names nothing
        chosen = {
            name: list(getattr(bond, name).filter(**{f"{PICKED_BY[name]}__in": keys})) for name, keys in picks.items()
        }
        if any(chosen.values()):
            return chosen
    raise Http404


def _confirmation(request: PortalRequest, bond: Bond, chosen: dict[str, list[Any]], topic: str = "") -> HttpResponse:
    """It carries the very rows that it shows, so that nothing stored since is erased unseen."""
    plan = plan_erasure(bond, **chosen)
    context = {
        "bond": bond,
        "action": reverse("portal:erase", args=[bond.uid]),
        "topic": topic,
        "plan": plan,
        "lines": [turn for turn in plan.turns if turn.text],
        "picks": {name: [getattr(row, PICKED_BY[name]) for row in rows] for name, rows in chosen.items() if rows},
    }
    return render(request, "portal/erase.html", context)
