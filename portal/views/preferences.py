from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import reswap, retarget, trigger_client_event

from memories import edit
from memories.models import Bond
from memories.search import topic_matches
from portal.forms import DepthForm, TopicForm
from portal.pages import REFUSED, PortalRequest, done, private
from portal.wording import DEPTHS

# Of each kind, so that the form stays within Django's limit on fields. Looking again finds the rest.
MOST_OFFERED = 200


@private
@require_safe
def show(request: PortalRequest, bond: Bond) -> HttpResponse:
    return render(request, "portal/preferences.html", _context(bond))


@private
@require_POST
def set_depth(request: PortalRequest, bond: Bond) -> HttpResponse:
    form = DepthForm(request.POST)
    if not form.is_valid():
        return done(request, "unchosen", _address(bond))
    edit.set_preferences(bond, depth=form.cleaned_data["depth"])
    return done(request, "saved", _address(bond))


@private
@require_POST
def pause(request: PortalRequest, bond: Bond) -> HttpResponse:
    paused = request.POST.get("on") == "1"
    edit.set_preferences(bond, paused=paused)
    return done(request, "paused" if paused else "resumed", _address(bond))


@private
@require_POST
def block(request: PortalRequest, bond: Bond) -> HttpResponse:
    """Block a topic, and offer to erase what already matches it."""
    form = TopicForm(request.POST)
    if form.is_valid():
        with form.showing_refusals():
            topic = form.cleaned_data["topic"]
            edit.set_preferences(bond, blocked_topics=[*bond.blocked_topics, topic])
            return trigger_client_event(_offer(request, bond, topic, otherwise="blocked"), "changed")
    template = "portal/preferences.html#topic_form" if request.htmx else "portal/preferences.html"
    response = render(request, template, _context(bond) | {"form": form}, status=REFUSED)
    return reswap(retarget(response, "#block"), "outerHTML")


@private
@require_POST
def look_again(request: PortalRequest, bond: Bond) -> HttpResponse:
    if (topic := request.POST.get("topic", "")) not in bond.blocked_topics:
        raise Http404
    return _offer(request, bond, topic, otherwise="unmatched")


@private
@require_POST
def unblock(request: PortalRequest, bond: Bond) -> HttpResponse:
    edit.set_preferences(bond, blocked_topics=[t for t in bond.blocked_topics if t != request.POST.get("topic")])
    return done(request, "unblocked", _address(bond))


def _offer(request: PortalRequest, bond: Bond, topic: str, *, otherwise: str) -> HttpResponse:
    """The judge errs towards matching, so the player gets to choose among what it finds."""
    found = topic_matches(bond, [topic])._asdict()
    if not any(found.values()):
        return done(request, otherwise, _address(bond))
    context = {
        "bond": bond,
        "action": reverse("portal:erase", args=[bond.uid]),
        "topic": topic,
        "there_is_more": max(map(len, found.values())) > MOST_OFFERED,
        **{name: rows[:MOST_OFFERED] for name, rows in found.items()},
    }
    return render(request, "portal/offer.html", context)


def _context(bond: Bond) -> dict[str, object]:
    return {"bond": bond, "depths": DEPTHS, "most": edit.MAX_TOPIC_LENGTH}


def _address(bond: Bond) -> str:
    return reverse("portal:preferences", args=[bond.uid])
