"""Getting in and out, and the language switch."""

from datetime import timedelta

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from portal import links, sessions
from portal.pages import LANGUAGE_COOKIE, PortalRequest, locale_for, public
from portal.wording import LOCALES

LANGUAGE_LIFE = timedelta(days=365)


@public
def enter(request: PortalRequest, secret: str) -> HttpResponse:
    """Opening a link only shows a button. It names no one, because a chat app's preview shows it to others."""
    pressed = request.method == "POST"
    visit = links.use_link(secret) if pressed else links.look_at_link(secret)
    if visit is None:
        return render(request, "portal/expired.html", status=410)
    if not pressed:
        with translation.override(locale := locale_for(request, visit)):
            response = render(request, "portal/enter.html", {"game": visit.player.game})
        response["Content-Language"] = locale
        return response
    response = redirect("portal:shelf")
    sessions.sign_in(request, response, visit.player)
    return response


@public
@require_POST
def sign_out(request: PortalRequest) -> HttpResponse:
    response = redirect("portal:goodbye")
    sessions.sign_out(request, response)
    return response


@public
@require_safe
def goodbye(request: PortalRequest) -> HttpResponse:
    if request.visit:
        return redirect("portal:shelf")
    return render(request, "portal/signed_out.html", {"erased": "erased" in request.GET})


@public
@require_POST
def switch_language(request: PortalRequest) -> HttpResponse:
    back = request.POST.get("next", "")
    response = redirect(
        back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else reverse("portal:shelf")
    )
    if (language := request.POST.get("language", "")) in LOCALES:
        sessions.set_cookie(response, LANGUAGE_COOKIE, language, life=LANGUAGE_LIFE)
    return response


@public
def nowhere(request: PortalRequest) -> HttpResponse:
    raise Http404
