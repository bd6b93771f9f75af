"""A player's session. It has its own cookie and table, so an admin login in the same browser never touches it."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from characters.keys import digest_of
from memories.models import Player
from portal.models import Pass
from portal.passes import Visit, check, grant

COOKIE = "jide_portal"
SESSION_LIFE = timedelta(hours=8)


def sign_in(request: HttpRequest, response: HttpResponse, player: Player) -> None:
    _end(request)
    set_cookie(response, COOKIE, grant(player, Pass.Kind.SESSION, expires_at=timezone.now() + SESSION_LIFE))


def sign_out(request: HttpRequest, response: HttpResponse) -> None:
    _end(request)
    response.delete_cookie(COOKIE, path=reverse("portal:shelf"))


def visit_of(request: HttpRequest) -> Visit | None:
    visit = check(request.COOKIES.get(COOKIE, ""), Pass.Kind.SESSION)
    if visit and len(visit.bonds) > len(visit.held.bonds):
        Pass.objects.filter(pk=visit.held.pk).update(bonds=[bond.uid for bond in visit.bonds])
    return visit


def set_cookie(response: HttpResponse, name: str, value: str, *, life: timedelta | None = None) -> None:
    """A cookie that only the portal's pages are sent, and no script can read."""
    path, secure = reverse("portal:shelf"), settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, max_age=life, path=path, secure=secure, httponly=True, samesite="Lax")


def _end(request: HttpRequest) -> None:
    Pass.objects.filter(digest=digest_of(request.COOKIES.get(COOKIE, "")), kind=Pass.Kind.SESSION).delete()
