"""What the pages of one character share: who may open them, and their frame."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from characters.admin.scope import characters_of
from characters.editing import Editor
from characters.models import Character

View = Callable[..., HttpResponse]
TEMPLATES = "admin/characters/character/"


@dataclass(frozen=True)
class FieldChange:
    label: str
    before: str
    after: str


def character_view(view: View) -> View:
    """Turns the URL's `pk` into a character of the user's own games. Any other is a 404."""

    @wraps(view)
    def with_character(request: HttpRequest, pk: int, **kwargs: Any) -> HttpResponse:
        require(request, "view_character", "view_palaceentry")
        return view(request, get_object_or_404(characters_of(request).select_related("game"), pk=pk), **kwargs)

    return with_character


def may(request: HttpRequest, codename: str) -> bool:
    """As elsewhere in Django's admin, whoever may change a thing may see it."""
    return any(request.user.has_perm(f"characters.{name}") for name in (codename, codename.replace("view", "change")))


def require(request: HttpRequest, *codenames: str) -> None:
    if not all(may(request, codename) for codename in codenames):
        raise PermissionDenied


def editor(request: HttpRequest) -> Editor:
    return request.user if request.user.is_authenticated else None


def page(request: HttpRequest, character: Character | None, template: str, **context: Any) -> TemplateResponse:
    """A whole page, or with "name.html#partial" only that part of it."""
    if "#" not in template:
        context = {**admin.site.each_context(request), "opts": Character._meta, "original": character, **context}
    return TemplateResponse(request, TEMPLATES + template, {"character": character, **context})


def field_changes(model: Any, before: Any, after: Any, names: Iterable[str]) -> list[FieldChange]:
    fields = map(model._meta.get_field, names)
    return [FieldChange(capfirst(field.verbose_name), _shown(field, before), _shown(field, after)) for field in fields]


def _shown(field: Any, row: Any) -> str:
    value = getattr(row, field.name)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, list):
        return ", ".join(value)
    return "" if value is None else str(dict(field.flatchoices).get(value, value))
