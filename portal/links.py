"""Sign-in links: short-lived, and good for one use."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from memories.models import Player
from portal.models import Pass
from portal.passes import Visit, check, grant

LINK_LIFE = timedelta(minutes=15)


@dataclass(frozen=True)
class Link:
    url: str
    expires_at: datetime


def issue_link(player: Player, *, base_url: str, life: timedelta = LINK_LIFE) -> Link:
    """`base_url` is where Jide was reached, and is used when JIDE_PUBLIC_URL is not set."""
    expires_at = timezone.now() + life
    path = reverse("portal:enter", args=[grant(player, Pass.Kind.LINK, expires_at=expires_at)])
    return Link((settings.JIDE_PUBLIC_URL or base_url).rstrip("/") + path, expires_at)


def look_at_link(secret: str) -> Visit | None:
    """Changes nothing, so a chat app's preview does not use the link up."""
    return check(secret, Pass.Kind.LINK)


def use_link(secret: str) -> Visit | None:
    """Of two simultaneous uses, only the one that deletes the row gets in."""
    visit = look_at_link(secret)
    return visit if visit and visit.held.delete()[0] else None
