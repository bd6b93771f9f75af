"""A game's settings and keys."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold import widgets
from unfold.decorators import display

from characters.admin.forms import TagsField
from characters.editing import delete_character
from characters.keys import create_key, revoke_key
from characters.models import ApiKey, Character, Game
from characters.models.text import storable
from memories.admin.base import TEMPLATES, OperatorsAdmin, count_of, counts_in, may_erase, require
from memories.admin.curve import curve_context
from memories.edit import MAX_TOPIC_LENGTH, MAX_TOPICS
from memories.erase import erase_player
from memories.models import Bond, Player

_PLAYERS = Player.objects.filter(is_sandbox=False)


class GameForm(forms.ModelForm):
    blocked_topics = TagsField(label=_("Topics never stored"), placeholder=_("Type one, then Enter"))
    help_url = forms.URLField(
        label=_("Help page"), required=False, assume_scheme="https", widget=widgets.UnfoldAdminURLInputWidget
    )
    members = forms.ModelMultipleChoiceField(
        User.objects.filter(is_staff=True).order_by("username"),
        label=_("Team"),
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("Staff who see this game. Superusers see every game."),
    )

    class Meta:
        model = Game
        fields = ["blocked_topics"]
        widgets = {"help_text": widgets.UnfoldAdminTextareaWidget({"rows": 3})}
        help_texts = {
            "timezone": _("For players who have none of their own."),
            "retention_days": _("Counted from arrival. The words that a memory rests on stay as long as it does."),
            "forgetting_pace": _("From 0.1 to 10. At 2, memories fade in half the time."),
            "backup_days": _("Players are told this. Backups are kept for the shortest time of any game."),
            "help_text": _("Shown in the players' portal."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["blocked_topics"].help_text = _("For every player, from now on. Such lines are dropped on arrival.")

    def clean_blocked_topics(self) -> list[str]:
        topics = list(dict.fromkeys(topic.strip() for topic in self.cleaned_data["blocked_topics"]))
        if len(topics) > MAX_TOPICS or any(len(topic) > MAX_TOPIC_LENGTH for topic in topics):
            message = gettext("Up to %(count)s topics, of up to %(length)s characters each.")
            raise ValidationError(message % {"count": MAX_TOPICS, "length": MAX_TOPIC_LENGTH})
        storable("".join(topics))
        return topics


class KeyForm(forms.ModelForm):
    class Meta:
        model = ApiKey
        fields = ["label"]


@admin.register(Game)
class GameAdmin(OperatorsAdmin):
    game_path = "pk"
    form = GameForm
    change_form_template = TEMPLATES + "game.html"
    list_display = ["name", "characters", "players", "retention_days", "forgetting_pace", "timezone"]
    ordering = ["name"]
    search_fields = ["name"]
    actions = None
    compressed_fields = False
    warn_unsaved_form = True
    fieldsets = [
        (None, {"fields": [("name", "timezone")]}),
        (_("Memory"), {"fields": [("forgetting_pace", "retention_days"), "blocked_topics"]}),
        (_("What players are told"), {"fields": ["help_text", ("help_url", "backup_days")]}),
        (None, {"fields": ["members"]}),
    ]

    def routes(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        return {
            "curve": ("curve/", self.curve),
            "new_key": ("<int:pk>/keys/", self.new_key),
            "revoke_key": ("<int:pk>/keys/<int:key>/revoke/", self.revoke),
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        counts = {"cast": count_of(Character.objects.all(), "game"), "audience": count_of(_PLAYERS, "game")}
        return super().get_queryset(request).annotate(**counts)

    @display(description=_("Characters"))
    def characters(self, game: Any) -> int:
        return game.cast

    @display(description=_("Players"))
    def players(self, game: Any) -> int:
        return game.audience

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            form.instance.members.add(request.user)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        game = kwargs["obj"] or Game()
        context |= curve_context(request.POST.get("forgetting_pace", game.forgetting_pace))
        return super().render_change_form(request, context | _keys(request, game), *args, **kwargs)

    def curve(self, request: HttpRequest) -> HttpResponse:
        require(self.has_view_permission(request))
        return self.page(request, "game.html#curve", None, **curve_context(request.GET.get("forgetting_pace")))

    @method_decorator(require_POST)
    def new_key(self, request: HttpRequest, pk: int) -> HttpResponse:
        """The key is in this reply and nowhere else."""
        require(request.user.has_perm("characters.add_apikey"))
        game, form, key = self.find(request, pk), KeyForm(request.POST), None
        if form.is_valid():
            key = create_key(game, label=form.cleaned_data["label"])
            self.log_change(request, game, "Made an API key.")
        return self.page(request, "game.html#keys", game, new_key=key, key_errors=form.errors, **_keys(request, game))

    @method_decorator(require_POST)
    def revoke(self, request: HttpRequest, pk: int, key: int) -> HttpResponse:
        require(request.user.has_perm("characters.change_apikey"))
        game = self.find(request, pk)
        revoked = get_object_or_404(game.keys, pk=key)
        revoke_key(revoked)
        self.log_change(request, game, f"Revoked the API key {revoked}")
        return self.page(request, "game.html#keys", game, **_keys(request, game))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[list, dict, set, list]:
        """Counts only: Django's own page would list every row."""
        (game,) = objs
        counts = {gettext("characters"): game.cast, gettext("players"): game.audience}
        lacking = {gettext("players")} if game.audience and not may_erase(request) else set()
        return [], counts | counts_in(Bond.objects.filter(player__in=_PLAYERS.filter(game=game))), lacking, []

    @transaction.atomic
    def delete_model(self, request: HttpRequest, obj: Game) -> None:
        # Locked first, so that no new player can slip in and be dropped without being erased.
        Game.objects.select_for_update().values("pk").get(pk=obj.pk)
        for player in obj.players.iterator():
            erase_player(player)
        for character in obj.characters.all():
            delete_character(character)
        obj.delete()


def _keys(request: HttpRequest, game: Game) -> dict[str, Any]:
    shown = game.pk and request.user.has_perm("characters.view_apikey")
    return {"keys": game.keys.order_by("-revoked_at", "-pk") if shown else None}
