"""The sidebar's groups for designers and for those who manage accounts."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _


def design_groups(request: HttpRequest) -> list[dict[str, Any]]:
    return sidebar_group(
        request,
        _("Design"),
        ("characters.character", _("Characters"), "theater_comedy"),
        ("characters.palaceentry", _("Palace entries"), "castle"),
    )


def account_groups(request: HttpRequest) -> list[dict[str, Any]]:
    return sidebar_group(
        request,
        _("Accounts"),
        ("auth.user", _("Users"), "person"),
        ("auth.group", _("Roles"), "badge"),
        ("axes.accessattempt", _("Failed logins"), "lock_clock"),
    )


def sidebar_group(request: HttpRequest, title: str, *lists: tuple[str, str, str]) -> list[dict[str, Any]]:
    """The lists that the user may open, each given as (model, title, icon); no group if there are none."""
    items = [
        {"title": name, "icon": icon, "link": reverse(f"admin:{model.replace('.', '_')}_changelist")}
        for model, name, icon in lists
        if admin.site.get_model_admin(apps.get_model(model)).has_view_permission(request)
    ]
    return [{"title": title, "items": items}] if items else []
