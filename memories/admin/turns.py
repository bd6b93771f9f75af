"""Turns that failed every reading."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action, display

from memories.admin.base import RecordsAdmin
from memories.models import Turn
from memories.models.runs import SetAsideTurn
from memories.remember import retry_set_aside


@admin.register(SetAsideTurn)
class SetAsideAdmin(RecordsAdmin):
    game_path = "bond__character__game"
    list_display = fields = ("arrived", "bond_link", "game", "error")
    list_display_links = None
    actions = ["retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        turns = super().get_queryset(request).filter(state=Turn.State.SET_ASIDE, bond__player__is_sandbox=False)
        return turns.select_related("bond__character__game").defer("text", "vector", "terms")

    @display(description=_("Arrived"), ordering="arrived_at")
    def arrived(self, turn: Turn) -> Any:
        return turn.arrived_at

    @display(description=_("Bond"))
    def bond_link(self, turn: Turn) -> str:
        link = reverse("admin:memories_bond_change", args=[turn.bond_id])
        return format_html('<a class="j-link" href="{}">{}</a>', link, turn.bond)

    @display(description=_("Game"))
    def game(self, turn: Turn) -> str:
        return turn.bond.character.game.name

    @display(description=_("Error"))
    def error(self, turn: Turn) -> str:
        return turn.failure or gettext("The worker stopped")

    @action(description=_("Read again"), permissions=["run"])
    def retry(self, request: HttpRequest, queryset: QuerySet) -> None:
        count = retry_set_aside(queryset)
        self.message_user(request, gettext("Turns sent to be read again: %(count)s.") % {"count": count})
