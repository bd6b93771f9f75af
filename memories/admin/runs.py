"""Running consolidation by hand, and its history."""

from collections.abc import Callable
from typing import Any, cast

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import action, display

from characters.admin.scope import OwnGamesFilter, games_of
from characters.models import Game
from memories.admin.base import TEMPLATES, RecordsAdmin, may_run, require
from memories.consolidate.due import pending_bonds
from memories.consolidate.heartbeats import pulses
from memories.consolidate.runs import retry_failed, start_run
from memories.models import Bond
from memories.models.runs import Run

ERRORS_SHOWN = 100
COUNT_NAMES = {
    "conversations": _("Conversations closed"),
    "rescored": _("Rescored"),
    "merged": _("Merged"),
    "promoted": _("Promoted to facts"),
    "promises_closed": _("Promises closed"),
    "faded": _("Faded away"),
    "revived": _("Revived"),
    "forgotten": _("Forgotten"),
    "turns_cleared": _("Turns cleared"),
    "tasks_tidied": _("Tasks tidied"),
}


class StartForm(forms.Form):
    game = forms.ModelChoiceField(Game.objects.none(), label=_("Game"), empty_label=None)
    scope = forms.ChoiceField(
        label=_("Bonds"),
        initial="pending",
        widget=forms.RadioSelect,
        choices=[
            ("pending", _("Those with something to do")),
            ("all", _("All of them, to apply a new forgetting pace at once")),
        ],
    )


def run_by_hand(request: HttpRequest, game: Game, bonds: set[int]) -> HttpResponse:
    """Only a press of the "run" button changes anything."""
    require(may_run(request))
    user, dry_run = cast(User, request.user), "run" not in request.POST
    run = start_run(game, bonds, cause=Run.Cause.BY_HAND, dry_run=dry_run, by=user)
    return redirect("admin:memories_run_change", run.pk)


class OutcomeFilter(admin.SimpleListFilter):
    title = _("outcome")
    parameter_name = "outcome"
    CHOSEN: dict[str | None, dict[str, Any]] = {"failed": {"failed__gt": 0}, "running": {"finished_at": None}}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("failed", _("With failures")), ("running", _("Running"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(**self.CHOSEN.get(self.value(), {}))


@admin.register(Run)
class RunAdmin(RecordsAdmin):
    list_display = ["started_at", "game", "cause", "state", "total", "merged", "faded", "forgotten", "duration"]
    list_filter = [("game", OwnGamesFilter), "cause", OutcomeFilter]
    lookups = ("game__id__exact", "cause__exact", "outcome")
    list_select_related = ["game"]
    actions_list = ["start"]

    def routes(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        return {"retry": ("<int:pk>/retry/", self.retry)}

    @display(description=_("Outcome"))
    def state(self, run: Run) -> str:
        return render_to_string(TEMPLATES + "run.html#state", {"run": run})

    @display(description=COUNT_NAMES["merged"])
    def merged(self, run: Run) -> int:
        return run.counts.get("merged", 0)

    @display(description=COUNT_NAMES["faded"])
    def faded(self, run: Run) -> int:
        return run.counts.get("faded", 0)

    @display(description=COUNT_NAMES["forgotten"])
    def forgotten(self, run: Run) -> int:
        return run.counts.get("forgotten", 0)

    @display(description=_("Duration"))
    def duration(self, run: Run) -> str:
        return render_to_string(TEMPLATES + "run.html#duration", {"run": run})

    @action(description=_("Run now"), icon="play_arrow", url_path="start", permissions=["run"])
    def start(self, request: HttpRequest) -> HttpResponse:
        form = StartForm(request.POST or None, initial=request.GET.dict())
        cast(forms.ModelChoiceField, form.fields["game"]).queryset = games_of(request).order_by("name")
        if not form.is_valid():
            return self.page(request, "start.html", None, form=form, title=_("Run now"))
        game = form.cleaned_data["game"]
        if form.cleaned_data["scope"] == "all":
            return run_by_hand(
                request, game, set(Bond.objects.filter(character__game=game).values_list("pk", flat=True))
            )
        return run_by_hand(request, game, pending_bonds(game, timezone.now()))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        run = self.find(request, object_id)
        return self.page(
            request,
            "run.html#progress" if "HX-Request" in request.headers else "run.html",
            run,
            run=run,
            counts=[(name, run.counts.get(key, 0)) for key, name in COUNT_NAMES.items()],
            errors=run.items.exclude(error="").order_by("pk")[:ERRORS_SHOWN],
            may_run=may_run(request),
            has_worker=any(pulse.alive for pulse in pulses(timezone.now()) if pulse.source == "sweeps"),
        )

    @method_decorator(require_POST)
    def retry(self, request: HttpRequest, pk: int) -> HttpResponse:
        require(may_run(request))
        run = retry_failed(self.find(request, pk), by=cast(User, request.user))
        return redirect("admin:memories_run_change", run.pk)
