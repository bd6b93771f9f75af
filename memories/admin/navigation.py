from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from characters.admin.navigation import sidebar_group


def sidebar_groups(request: HttpRequest) -> list[dict[str, Any]]:
    groups = sidebar_group(
        request,
        _("Operations"),
        ("characters.game", _("Games"), "sports_esports"),
        ("memories.player", _("Players"), "groups"),
        ("memories.bond", _("Bonds"), "link"),
        ("memories.run", _("Runs"), "history"),
        ("django_celery_beat.periodictask", _("Schedules"), "schedule"),
        ("memories.setasideturn", _("Set-aside turns"), "report"),
        ("memories.accessrecord", _("Access log"), "visibility"),
    )
    for group in groups:
        group["items"].insert(0, {"title": _("Dashboard"), "icon": "monitoring", "link": reverse("admin:index")})
    return groups
