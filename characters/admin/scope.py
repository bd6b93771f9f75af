"""Staff see only the games whose team they are on."""

from typing import Any

from django.contrib.admin import ModelAdmin, RelatedFieldListFilter
from django.db.models import ForeignKey, QuerySet
from django.forms import ModelChoiceField
from django.http import HttpRequest

from characters.models import Character, Game


def games_of(request: HttpRequest) -> QuerySet[Game]:
    return Game.objects.all() if request.user.is_superuser else Game.objects.filter(members=request.user.pk)


def characters_of(request: HttpRequest) -> QuerySet[Character]:
    return Character.objects.filter(game__in=games_of(request))


_CHOICES = {Game: games_of, Character: characters_of}


class OwnGamesMixin(ModelAdmin):
    """Limits the rows, and the games and characters that forms offer. List it before unfold's ModelAdmin."""

    # The lookup from this model to its game: "pk" for Game itself, "character__game" for a bond.
    game_path = "game"

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        rows = super().get_queryset(request)
        return rows if request.user.is_superuser else rows.filter(**{f"{self.game_path}__in": games_of(request)})

    def formfield_for_foreignkey(
        self, db_field: ForeignKey, request: HttpRequest, **kwargs: Any
    ) -> ModelChoiceField | None:
        if choices := _CHOICES.get(db_field.related_model):
            kwargs["queryset"] = choices(request)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)


class OwnGamesFilter(RelatedFieldListFilter):
    """A list filter on a game or a character. Django's own would name every game's."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: ModelAdmin) -> list[tuple[Any, Any]]:
        return list(_CHOICES[field.related_model](request).order_by("name").values_list("pk", "name"))
