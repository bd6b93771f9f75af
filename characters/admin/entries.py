from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import display

from characters.admin.pages import require
from characters.admin.scope import OwnGamesFilter, OwnGamesMixin
from characters.models import PalaceEntry


@admin.register(PalaceEntry)
class EntryAdmin(OwnGamesMixin, ModelAdmin):
    """Searches every palace at once. An entry is edited on its character's page."""

    game_path = "character__game"
    list_display = ["opening", "character", "tier", "weight", "is_secret", "updated_at"]
    list_filter = [("character", OwnGamesFilter), "tier", "is_secret", "needs_rewrite"]
    list_select_related = ["character"]
    list_per_page = 50
    search_fields = ["content", "triggers", "emotion", "manifestation"]
    ordering = ["-updated_at"]
    actions = None

    @display(description=_("content"))
    def opening(self, entry: PalaceEntry) -> str:
        return Truncator(entry.content).chars(80)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        require(request, "view_palaceentry")
        entry = self.get_object(request, object_id)
        if entry is None:
            raise Http404
        return redirect(
            reverse("admin:characters_character_change", args=[entry.character_id], query={"entry": entry.key})
        )

    # Django's own pages would write past `characters.editing`.
    delete_view = history_view = change_view
