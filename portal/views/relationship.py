from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from memories import relationship
from memories.models import Bond
from portal.pages import PAGE_SIZE, PortalRequest, done, page_of, private


@private
@require_safe
def together(request: PortalRequest, bond: Bond) -> HttpResponse:
    standing = relationship.standing(bond)
    story: list[relationship.Milestone | relationship.Conflict] = [
        *standing.milestones,
        *(conflict for conflict in standing.conflicts if conflict.resolved),
    ]
    story.sort(key=lambda landmark: landmark.at, reverse=True)
    context = {
        "bond": bond,
        "standing": standing,
        "quarrels": [conflict for conflict in reversed(standing.conflicts) if not conflict.resolved][:PAGE_SIZE],
        "since": bond.play_days.order_by("date").values_list("date", flat=True).first(),
        "page": page_of(story, request.GET),
    }
    return render(request, "portal/together.html", context)


@private
@require_POST
def dismiss_conflict(request: PortalRequest, bond: Bond, conflict: int) -> HttpResponse:
    relationship.dismiss_conflict(bond, conflict)
    return done(request, "joke", reverse("portal:together", args=[bond.uid]))
