"""One memory, and all that a player can do to it but erase it."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from memories import edit
from memories.erase import plan_erasure
from memories.models import Bond, Memory
from portal.cards import cards_for, original_words
from portal.forms import CorrectionForm, MemoryForm
from portal.pages import REFUSED, PortalRequest, announce, done, page_of, private

LISTS = {Memory.Kind.EVENT.value: "portal:moments", Memory.Kind.FACT.value: "portal:facts"}


@private
@require_safe
def show(request: PortalRequest, bond: Bond, uid: UUID) -> HttpResponse:
    reloading = request.htmx.target == "sheet"
    if reloading and not edit.listed(bond).filter(uid=uid).exists():  # it has just been erased from its own page
        return done(request, "erased", reverse("portal:moments", args=[bond.uid]), leave=True)
    memory = get_object_or_404(edit.listed(bond), uid=uid)
    if request.htmx and not reloading:
        return _card(request, bond, memory)
    page = page_of(original_words().filter(memory=memory), request.GET)
    return render(request, "portal/memory.html", {"bond": bond, "card": cards_for([memory])[0], "page": page})


@private
def add(request: PortalRequest, bond: Bond) -> HttpResponse:
    form = MemoryForm(request.POST or None, initial={"kind": request.GET.get("kind", Memory.Kind.EVENT)})
    if form.is_valid():
        with form.showing_refusals():
            memory = edit.add_memory(bond, origin=Memory.Origin.PLAYER, **form.cleaned_data)
            return done(request, "added", reverse(LISTS[memory.kind], args=[bond.uid]), leave=True)
    context = {"bond": bond, "form": form, "most": edit.MAX_MEMORY_LENGTH}
    return render(request, "portal/add.html", context, status=REFUSED if form.is_bound else 200)


@private
def correct(request: PortalRequest, bond: Bond, uid: UUID) -> HttpResponse:
    memory = get_object_or_404(edit.listed(bond), uid=uid)
    form = CorrectionForm(request.POST or None, initial={"text": memory.text})
    if form.is_valid():
        with form.showing_refusals():
            edit.correct(bond, uid, form.cleaned_data["text"])
            # Other cards may have rested on the old words.
            return done(request, "corrected", _address(bond, uid))
    entwined = [other for other in plan_erasure(bond, memories=[memory]).memories if other != memory]
    context = {"bond": bond, "memory": memory, "entwined": entwined, "form": form, "most": edit.MAX_MEMORY_LENGTH}
    template = "portal/correct.html#form" if request.htmx else "portal/correct.html"
    return render(request, template, context, status=REFUSED if form.is_bound else 200)


@private
@require_POST
def mark(request: PortalRequest, bond: Bond, uid: UUID, name: str) -> HttpResponse:
    """The form says which way, so that a double tap does not undo itself."""
    on = request.POST.get("on") == "1"
    return _changed(request, bond, edit.mark(bond, uid, **{name: on}), name if on else f"un{name}")


@private
@require_POST
def revive(request: PortalRequest, bond: Bond, uid: UUID) -> HttpResponse:
    return _changed(request, bond, edit.revive(bond, uid), "revived")


@private
@require_POST
def accept(request: PortalRequest, bond: Bond, uid: UUID) -> HttpResponse:
    edit.accept_suggestion(bond, uid)
    return done(request, "accepted", reverse("portal:facts", args=[bond.uid]))


@private
@require_POST
def dismiss(request: PortalRequest, bond: Bond, uid: UUID) -> HttpResponse:
    edit.dismiss_suggestion(bond, uid)
    return done(request, "dismissed", reverse("portal:facts", args=[bond.uid]))


def _changed(request: PortalRequest, bond: Bond, memory: Memory, notice: str) -> HttpResponse:
    if request.htmx:
        return announce(_card(request, bond, memory), notice)
    return done(request, notice, _address(bond, memory.uid))


def _card(request: PortalRequest, bond: Bond, memory: Memory) -> HttpResponse:
    return render(request, "portal/parts/card.html", {"bond": bond, "card": cards_for([memory])[0]})


def _address(bond: Bond, uid: UUID) -> str:
    return reverse("portal:memory", args=[bond.uid, uid])
