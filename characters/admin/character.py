from typing import Any

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action, display

from characters.admin import history, palace, transfer
from characters.admin.forms import CharacterForm
from characters.admin.pages import View, character_view, editor, may
from characters.admin.scope import OwnGamesFilter, OwnGamesMixin, games_of
from characters.editing import CHARACTER_FIELDS, save_character
from characters.lint import lint_persona
from characters.models import Character


class CharacterAdmin(OwnGamesMixin, ModelAdmin):
    """Registered by `memories.playground`, which adds what needs players: the playground, and erasing bonds."""

    form = CharacterForm
    list_display = ["name", "external_id", "game", "language", "entry_count", "secret_count"]
    list_filter = [("game", OwnGamesFilter), "language"]
    list_select_related = ["game"]
    search_fields = ["name", "external_id"]
    ordering = ["name"]
    actions = None
    actions_list = ["import_file"]
    compressed_fields = False
    warn_unsaved_form = True

    def routes(self) -> list[tuple[str, View, str]]:
        """A character's own pages, as (path, view, name)."""
        return [
            ("palace/", palace.entry_list, "palace"),
            ("palace/bulk/", palace.bulk_edit, "bulk_edit"),
            ("palace/new/", palace.entry_editor, "new_entry"),
            ("palace/rewrite/", palace.rewrite, "rewrite"),
            ("palace/<slug:key>/", palace.entry_card, "entry"),
            ("palace/<slug:key>/edit/", palace.entry_editor, "edit_entry"),
            ("check/", palace.check, "check"),
            ("import/", character_view(transfer.import_file), "import"),
            ("export.<slug:extension>", transfer.export, "export"),
            ("history/<int:version>/", history.revert_character, "revert"),
            ("history/entry/<int:version>/", history.revert_entry, "revert_entry"),
        ]

    def get_urls(self) -> list[URLPattern]:
        own = [
            path(f"<int:pk>/{route}", self.admin_site.admin_view(view), name=f"characters_character_{name}")
            for route, view, name in self.routes()
        ]
        return own + super().get_urls()

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        character = self.get_object(request, object_id)
        return history.timeline(request, pk=character.pk if character else 0)

    @action(description=_("Import a file"), icon="upload", url_path="import", permissions=["add"])
    def import_file(self, request: HttpRequest) -> HttpResponse:
        return transfer.import_file(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        counts = {"entries": Count("palace"), "secrets": Count("palace", filter=Q(palace__is_secret=True))}
        return super().get_queryset(request).annotate(**counts)

    @display(description=_("Palace entries"), ordering="entries")
    def entry_count(self, character: Any) -> int:
        return character.entries

    @display(description=_("Secrets"), ordering="secrets")
    def secret_count(self, character: Any) -> int:
        return character.secrets

    def get_readonly_fields(self, request: HttpRequest, obj: Character | None = None) -> list[str]:
        """Games address her by these two, and her players belong to the game."""
        return ["game_name", "external_id"] if obj else []

    def get_fieldsets(self, request: HttpRequest, obj: Character | None = None) -> Any:
        identity = ("game_name" if obj else "game", "external_id")
        weights = ("relevance_weight", "importance_weight", "recency_weight")
        return [
            (None, {"fields": [("name", "language"), identity, "description", "style", "goals", "concerns"]}),
            (None, {"fields": ["secret_threshold", "profile", weights]}),
        ]

    @display(description=_("Game"))
    def game_name(self, character: Character) -> str:
        """Not a link: a designer cannot open the game's page."""
        return character.game.name

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"game": games_of(request).first(), **super().get_changeform_initial_data(request)}

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if kwargs["obj"] and may(request, "view_palaceentry"):
            context |= palace.palace_context(kwargs["obj"], request.GET)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        fields = {name: getattr(obj, name) for name in CHARACTER_FIELDS}
        saved = save_character(obj.game, obj.external_id, by=editor(request), **fields)
        obj.pk = saved.pk
        for finding in lint_persona(saved)[:5]:
            warning = gettext("“%(sentence)s” is in every prompt, and gives away the secret “%(secret)s”.")
            messages.warning(request, warning % {"sentence": finding.quote, "secret": finding.entry.content[:80]})
