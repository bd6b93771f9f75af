"""What every portal page shares: who may open it, its language, its headers, and how it answers a change."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.views import csrf
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event
from django_htmx.middleware import HtmxDetails

from memories.models import Bond
from portal.passes import Visit
from portal.sessions import visit_of
from portal.wording import LOCALES, NOTICES

LANGUAGE_COOKIE = "jide_portal_language"
PAGE_SIZE = 30
# htmx swaps in a reply with this status, so that a form can show its errors.
REFUSED = 422

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Robots-Tag": "noindex, nofollow",
}

View = Callable[..., HttpResponse]


class PortalRequest(HttpRequest):
    htmx: HtmxDetails
    # None only on a public page.
    visit: Visit


def public(view: View) -> View:
    """A page that needs no session."""

    @wraps(view)
    def page(request: PortalRequest, **kwargs: Any) -> HttpResponse:
        visit = visit_of(request)
        request.visit = cast(Visit, visit)
        locale = locale_for(request, visit)
        with translation.override(locale), timezone.override(visit.zone if visit else None):
            try:
                response = view(request, **kwargs)
            except Http404:
                response = _missing(request)
        response.headers.setdefault("Content-Language", locale)
        for name, value in HEADERS.items():
            response[name] = value
        return response

    return page


def private(view: View) -> View:
    """A page for the signed-in player. A `bond` in the address reaches the view as one of their own bonds."""

    @public
    @wraps(view)
    def page(request: PortalRequest, **kwargs: Any) -> HttpResponse:
        if not request.visit:
            if request.htmx:
                return HttpResponseClientRedirect(reverse("portal:shelf"))
            return render(request, "portal/signed_out.html", status=403)
        if "bond" in kwargs:
            kwargs["bond"] = _own_bond(request.visit, kwargs["bond"])
        return view(request, **kwargs)

    return page


def locale_for(request: HttpRequest, visit: Visit | None) -> str:
    """The portal's switch, else the language that the game gave the player, else the browser's."""
    wishes = (request.COOKIES.get(LANGUAGE_COOKIE), visit and visit.player.language)
    return next((LOCALES[wish] for wish in wishes if wish in LOCALES), request.LANGUAGE_CODE)


def done(request: PortalRequest, notice: str, to: str, *, leave: bool = False) -> HttpResponse:
    """Answer a change. Under htmx the open page reloads its contents in place, unless it must `leave`."""
    address = f"{to}?done={notice}"
    if not request.htmx:
        return redirect(address)
    if leave:
        return HttpResponseClientRedirect(address)
    return trigger_client_event(announce(HttpResponse(status=204), notice), "changed")


def announce(response: HttpResponse, notice: str) -> HttpResponse:
    return trigger_client_event(response, "notice", {"text": str(NOTICES[notice])})


def page_of(rows: Any, parameters: QueryDict) -> Page:
    return Paginator(rows, PAGE_SIZE).get_page(parameters.get("page"))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.resolver_match and request.resolver_match.namespace == "portal":
        return _stale(request)
    return csrf.csrf_failure(request, reason)


@public
def _stale(request: PortalRequest) -> HttpResponse:
    return render(request, "portal/stale.html", status=403)


def _own_bond(visit: Visit, uid: UUID) -> Bond:
    for bond in visit.bonds:
        if bond.uid == uid:
            return bond
    raise Http404


def _missing(request: PortalRequest) -> HttpResponse:
    if not request.htmx:
        return render(request, "portal/missing.html", status=404)
    if request.htmx.target in ("sheet", "listing"):  # the open page itself is gone
        return HttpResponseClientRedirect(reverse("portal:shelf"))
    return trigger_client_event(announce(HttpResponse(status=404), "missing"), "changed")
