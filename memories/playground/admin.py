from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from characters.admin.character import CharacterAdmin
from characters.admin.pages import View
from characters.editing import delete_character
from characters.models import Character, PalaceEntry
from memories.erase import erase_bonds
from memories.models import Bond, Memory
from memories.playground.views import ROUTES


@admin.register(Character)
class CharacterWithPlayersAdmin(CharacterAdmin):
    def routes(self) -> list[tuple[str, View, str]]:
        return super().routes() + ROUTES

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[list, dict, set, list]:
        """Counts only: Django's own page would list every row."""
        bonds = Bond.objects.filter(character__in=objs, player__is_sandbox=False)
        counts = {
            _("palace entries"): PalaceEntry.objects.filter(character__in=objs).count(),
            _("players"): bonds.count(),
            _("memories of players"): Memory.objects.filter(bond__in=bonds).count(),
        }
        lacking = {_("players")} if bonds.exists() and not request.user.has_perm("memories.delete_bond") else set()
        return [], counts, lacking, []

    @transaction.atomic
    def delete_model(self, request: HttpRequest, obj: Character) -> None:
        # Locked first, so that no new bond can slip in and be dropped without being erased.
        Character.objects.select_for_update().values("pk").get(pk=obj.pk)
        erase_bonds(obj.bonds.all())
        delete_character(obj)
