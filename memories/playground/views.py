from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from characters.admin.pages import View, character_view, page
from characters.models import Character
from characters.palace import Woken, affinity_needed
from language.labels import Intent
from language.llm import get_llm
from memories.chat.errors import ChatError
from memories.models import Bond, Memory
from memories.playground import sandbox
from memories.turns import MAX_TURN_LENGTH

MEMORIES_SHOWN = 30
INTENTS = {
    Intent.SMALL_TALK: _("Small talk"),
    Intent.IDENTITY: _("Probes who she is"),
    Intent.PERSONAL: _("Asks about her"),
    Intent.SORE_SPOT: _("Touches a sore spot"),
    Intent.RECOLLECTION: _("Asks about their past"),
    Intent.VAGUE: _("Points at something vaguely"),
    Intent.FOLLOW_UP: _("Follows up"),
    Intent.PROPOSAL: _("Proposes something"),
    Intent.OTHER: _("Ordinary talk"),
}
PARTS = {
    "meaning": _("Meaning"),
    "trigger": _("Trigger"),
    "words": _("Shared words"),
    "intent": _("Intent"),
    "weight": _("Weight"),
}


class SceneForm(forms.Form):
    text = forms.CharField(max_length=MAX_TURN_LENGTH)
    affinity = forms.IntegerField(min_value=0, max_value=100)
    public = forms.BooleanField(required=False)


def scene_view(view: View) -> View:
    """Gives the view the user's sandbox bond and the posted scene."""

    @require_POST
    @character_view
    def with_scene(request: HttpRequest, character: Character) -> HttpResponse:
        form = SceneForm(request.POST)
        if not form.is_valid():
            return page(request, character, "playground.html#nothing_said")
        return view(request, _bond(request, character), sandbox.Scene(**form.cleaned_data))

    return with_scene


@character_view
def playground(request: HttpRequest, character: Character) -> HttpResponse:
    return page(request, character, "playground.html", title=_("Playground"), kept=_kept(_bond(request, character)))


@scene_view
def trial(request: HttpRequest, bond: Bond, scene: sandbox.Scene) -> HttpResponse:
    tried = sandbox.try_line(bond, scene)
    return page(
        request,
        bond.character,
        "playground.html#trial",
        scene=scene,
        intent=INTENTS[tried.recall.intent],
        woken=[_scored(woken, bond.character) for woken in tried.woken],
        withheld=[_scored(woken, bond.character) for woken in tried.withheld],
        recalled=tried.recall.memories,
        prompt=sandbox.prompt_of(tried.recall),
        has_llm=get_llm() is not None,
    )


@scene_view
def remembered(request: HttpRequest, bond: Bond, scene: sandbox.Scene) -> HttpResponse:
    """Apart from the trial, like the reply, since an LLM may take a while over it."""
    memories = sandbox.would_remember(bond, scene.text)
    return page(request, bond.character, "playground.html#remembered", memories=memories)


@scene_view
def reply(request: HttpRequest, bond: Bond, scene: sandbox.Scene) -> HttpResponse:
    llm = get_llm()
    try:
        outcome = {"reply": sandbox.reply_to(bond, scene, llm)} if llm else {}
    except ChatError as error:
        outcome = {"problem": str(error)}
    return page(request, bond.character, "playground.html#reply", **outcome)


@scene_view
def keep(request: HttpRequest, bond: Bond, scene: sandbox.Scene) -> HttpResponse:
    sandbox.keep_line(bond, scene)
    return page(request, bond.character, "playground.html#kept", kept=_kept(_bond(request, bond.character)))


@require_POST
@character_view
def start_over(request: HttpRequest, character: Character) -> HttpResponse:
    sandbox.start_over(_bond(request, character))
    return page(request, character, "playground.html#kept", kept=[])


ROUTES = [
    ("playground/", playground, "playground"),
    ("playground/trial/", trial, "trial"),
    ("playground/remembered/", remembered, "remembered"),
    ("playground/reply/", reply, "reply"),
    ("playground/keep/", keep, "keep"),
    ("playground/start-over/", start_over, "start_over"),
]


def _bond(request: HttpRequest, character: Character) -> Bond:
    return sandbox.sandbox_bond(character, request.user.pk or 0)


def _kept(bond: Bond) -> list[Memory]:
    return list(bond.memories.filter(status=Memory.Status.ACTIVE).order_by("-pk")[:MEMORIES_SHOWN]) if bond.pk else []


def _scored(woken: Woken, character: Character) -> dict[str, Any]:
    bars = [
        {"name": name, "label": PARTS[name], "value": value, "percent": round(100 * max(value, 0))}
        for name, value in woken.parts.items()
        if name == "meaning" or abs(value) >= 0.005
    ]
    return {"woken": woken, "bars": bars, "needed": affinity_needed(woken.entry, character)}
