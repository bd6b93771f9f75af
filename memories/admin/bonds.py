"""Players and their bonds, as counts."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import display

from characters.admin.scope import OwnGamesFilter
from memories.admin.access import may_read_memories, read_memories
from memories.admin.base import RecordsAdmin, count_of, counts_in, may_erase, may_run
from memories.admin.figures import Census
from memories.admin.runs import run_by_hand
from memories.erase import erase_bonds, erase_player
from memories.models import Bond, Memory, Player, Turn

_ACTIVE = Memory.objects.filter(status=Memory.Status.ACTIVE)
_UNREAD = Turn.objects.filter(state=Turn.State.UNREAD)


class ErasingAdmin(RecordsAdmin):
    def bonds_of(self, rows: Any) -> QuerySet[Bond]:
        raise NotImplementedError

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_erase(request)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[list, dict, set, list]:
        """Counts only: Django's own page would list every row."""
        return [], counts_in(self.bonds_of([row.pk for row in objs])), set(), []

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))


@admin.register(Bond)
class BondAdmin(ErasingAdmin):
    game_path = "character__game"
    list_display = ["__str__", "player_id_in_game", "character", "game", "active", "unread", "consolidated"]
    list_filter = [("character__game", OwnGamesFilter), ("character", OwnGamesFilter)]
    lookups = ("character__game__id__exact", "character__id__exact", "player")
    search_fields = ["player__external_id"]
    search_help_text = _("The player's id in the game")

    def routes(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        return {"run": ("<int:pk>/run/", self.run), "read": ("<int:pk>/memories/", self.read)}

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        bonds = (
            super().get_queryset(request).filter(player__is_sandbox=False).select_related("character__game", "player")
        )
        return bonds.annotate(active_count=count_of(_ACTIVE, "bond"), unread_count=count_of(_UNREAD, "bond"))

    @display(description=_("Player's id"))
    def player_id_in_game(self, bond: Bond) -> str:
        return bond.player.external_id

    @display(description=_("Game"))
    def game(self, bond: Bond) -> str:
        return bond.character.game.name

    @display(description=_("Active memories"))
    def active(self, bond: Any) -> int:
        return bond.active_count

    @display(description=_("Unread turns"))
    def unread(self, bond: Any) -> int:
        return bond.unread_count

    @display(description=_("Last consolidated"))
    def consolidated(self, bond: Bond) -> Any:
        return bond.consolidated_at

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        bond = self.find(request, object_id)
        return self.page(
            request,
            "bond.html",
            bond,
            bond=bond,
            census=Census.of(Q(bond=bond)),
            raw_turns=bond.turns.exclude(text="").count(),
            play_days=bond.play_days.count(),
            may_run=may_run(request),
            may_erase=may_erase(request),
            may_read=may_read_memories(request),
        )

    @method_decorator(require_POST)
    def run(self, request: HttpRequest, pk: int) -> HttpResponse:
        bond = self.find(request, pk)
        return run_by_hand(request, bond.character.game, {bond.pk})

    def read(self, request: HttpRequest, pk: int) -> HttpResponse:
        bond = self.find(request, pk)
        return self.page(request, "read.html", bond, bond=bond, memories=read_memories(request, bond))

    def bonds_of(self, rows: Any) -> QuerySet[Bond]:
        return Bond.objects.filter(pk__in=rows)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        erase_bonds(self.bonds_of(list(queryset.values_list("pk", flat=True))))


@admin.register(Player)
class PlayerAdmin(ErasingAdmin):
    fields = ("id_in_game", "game_name", "bonds", "active", "first_seen")
    list_display = ("__str__", *fields)
    list_filter = [("game", OwnGamesFilter)]
    lookups = ("game__id__exact",)
    search_fields = ["external_id"]
    search_help_text = _("The player's id in the game")

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        players = super().get_queryset(request).filter(is_sandbox=False).select_related("game")
        return players.annotate(
            bond_count=count_of(Bond.objects.all(), "player"), active_count=count_of(_ACTIVE, "bond__player")
        )

    @display(description=_("Player's id"))
    def id_in_game(self, player: Player) -> str:
        return player.external_id

    @display(description=_("Game"))
    def game_name(self, player: Player) -> str:
        return player.game.name

    @display(description=_("Bonds"))
    def bonds(self, player: Any) -> str:
        link = f"{reverse('admin:memories_bond_changelist')}?player={player.pk}"
        return format_html('<a class="j-link" href="{}">{}</a>', link, player.bond_count)

    @display(description=_("Active memories"))
    def active(self, player: Any) -> int:
        return player.active_count

    @display(description=_("First seen"))
    def first_seen(self, player: Player) -> str:
        return date_format(player.created_at)

    def bonds_of(self, rows: Any) -> QuerySet[Bond]:
        return Bond.objects.filter(player__in=rows)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for player in queryset:
            erase_player(player)
