"""What the operators' pages share. They show counts, never players' words."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, IntegerField, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from unfold.admin import ModelAdmin

from characters.admin.scope import OwnGamesMixin
from memories.erase import holdings
from memories.models import Bond

TEMPLATES = "admin/memories/"


def may_watch(request: HttpRequest) -> bool:
    return request.user.has_perm("memories.view_bond") or may_run(request)


def may_run(request: HttpRequest) -> bool:
    return request.user.has_perm("memories.change_bond")


def may_erase(request: HttpRequest) -> bool:
    return request.user.has_perm("memories.delete_bond")


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def count_of(rows: QuerySet, link: str) -> Coalesce:
    """How many of the rows belong to each row of a list. A subquery, so that only the page on show is counted."""
    own = rows.filter(**{link: OuterRef("pk")}).order_by().values(link).annotate(count=Count("pk"))
    return Coalesce(Subquery(own.values("count"), output_field=IntegerField()), 0)


def counts_in(bonds: QuerySet[Bond]) -> dict[str, int]:
    held = holdings(bonds)
    return {_("bonds"): bonds.count(), _("memories"): held.memories, _("turns"): held.turns}


class OperatorsAdmin(OwnGamesMixin, ModelAdmin):
    delete_confirmation_template = delete_selected_confirmation_template = TEMPLATES + "erase.html"

    def routes(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        """More pages, by name, as (path, view). Each view checks its own permission."""
        return {}

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        own = [
            path(route, self.admin_site.admin_view(view), name=f"{prefix}_{name}")
            for name, (route, view) in self.routes().items()
        ]
        return own + super().get_urls()

    def find(self, request: HttpRequest, pk: int | str) -> Any:
        """A row of the user's own games. Any other is a 404."""
        require(self.has_view_permission(request))
        if row := self.get_object(request, str(pk)):
            return row
        raise Http404

    def page(self, request: HttpRequest, template: str, row: Model | None, **context: Any) -> TemplateResponse:
        """A whole page, or with "name.html#partial" only that part of it."""
        frame = {} if "#" in template else {**admin.site.each_context(request), "opts": self.opts, "title": row}
        return TemplateResponse(request, TEMPLATES + template, {**frame, "original": row, **context})


class RecordsAdmin(OperatorsAdmin):
    """Rows that staff never write. One set of rights, the bond's, covers them all."""

    ordering = ["-pk"]
    list_per_page = 50

    def has_module_permission(self, request: HttpRequest) -> bool:
        return may_watch(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_watch(request)

    def has_run_permission(self, request: HttpRequest) -> bool:
        return may_run(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    # Django would filter on any column, and `?text__contains=` would then tell what a player said.
    lookups: tuple[str, ...] = ()

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        return lookup in self.lookups
