"""The admin's front page: operators get the state of their games, and designers their characters."""

from datetime import timedelta
from typing import Any

from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.admin.pages import may
from characters.admin.scope import characters_of, games_of
from characters.models import PalaceEntry
from language.llm import get_llm
from memories.admin.base import count_of, may_run, may_watch
from memories.admin.figures import DAYS_SHOWN, Activity, Census, backlog
from memories.consolidate.heartbeats import pulses
from memories.models.runs import Run

RUNS_SHOWN = 5
CHARACTERS_SHOWN = 24


def dashboard_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    context |= {"title": _("Dashboard"), "games": list(games_of(request).order_by("name"))}
    if may_watch(request):
        context |= _operations(request, context["games"])
    elif may(request, "view_character"):
        characters = characters_of(request).select_related("game").order_by("name")
        counted = characters.annotate(entries=count_of(PalaceEntry.objects.all(), "character"))
        context |= {"is_designer": True, "characters": counted[:CHARACTERS_SHOWN]}
    return context


def _operations(request: HttpRequest, games: list) -> dict[str, Any]:
    chosen = next((game for game in games if str(game.pk) == request.GET.get("game")), None)
    keys, now = [game.pk for game in ([chosen] if chosen else games)], timezone.now()
    beat, *queues = pulses(now)
    runs = Run.objects.filter(game__in=keys)
    failures = runs.filter(started_at__gt=now - timedelta(days=1)).aggregate(count=Sum("failed", default=0))
    return {
        "is_operator": True,
        "may_run": may_run(request),
        "chosen": chosen,
        "beat": beat,
        "queues": queues,
        "silent_queues": [queue.source for queue in queues if not queue.alive],
        "backlog": backlog(keys, now),
        "failures": failures["count"],
        "census": Census.of_games(keys),
        "activity": Activity(keys, now.date()),
        "days": DAYS_SHOWN,
        "llm": get_llm() is not None,
        "runs": runs.select_related("game").order_by("-pk")[:RUNS_SHOWN],
    }
