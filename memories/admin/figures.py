"""The dashboard's numbers, for some games. Designers' sandboxes are left out."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.core.cache import cache
from django.db.models import Count, Min, Q, Sum
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from memories.admin.charts import AMBER, BLUE, GREY, RED, TEAL, VIOLET, Chart, Series
from memories.models import Memory, Tally, Turn
from memories.models.memory import MOST_IMPORTANT

DAYS_SHOWN = 30
FEWEST_DAYS = 7
# Counting memories reads them all, so a count this large is kept for a while.
CACHED_FROM = 50_000
CACHE_SECONDS = 300
# A turn that has waited longer is a sign of trouble.
USUAL_WAIT = timedelta(minutes=1)

Measure = Tally.Measure


def kind_names() -> dict[str, str]:
    return {Memory.Kind.EVENT: _("Events"), Memory.Kind.FACT: _("Facts")}


def status_names() -> dict[str, str]:
    return {
        Memory.Status.ACTIVE: pgettext("memories", "Active"),
        Memory.Status.FADED: pgettext("memories", "Faded"),
        Memory.Status.OUTDATED: pgettext("memories", "Outdated"),
    }


@dataclass(frozen=True)
class Backlog:
    unread: int
    oldest: datetime | None
    set_aside: int
    is_late: bool


def backlog(games: list[int], now: datetime) -> Backlog:
    waiting = Turn.objects.exclude(state=Turn.State.READ).filter(bond__character__game__in=games)
    unread = Q(state=Turn.State.UNREAD)
    found = waiting.filter(bond__player__is_sandbox=False).aggregate(
        unread=Count("pk", filter=unread),
        oldest=Min("arrived_at", filter=unread),
        set_aside=Count("pk", filter=~unread),
    )
    return Backlog(**found, is_late=found["oldest"] is not None and now - found["oldest"] > USUAL_WAIT)


class Census:
    """Memories by kind, status and importance."""

    def __init__(self, rows: list[tuple[str, str, int, int]]) -> None:
        self.by_kind: Counter[tuple[str, str]] = Counter()
        self.by_importance: Counter[tuple[str, int]] = Counter()
        for kind, status, importance, count in rows:
            self.by_kind[status, kind] += count
            self.by_importance[status, importance] += count
        self.total = self.by_kind.total()
        self.active = sum(self.by_kind[Memory.Status.ACTIVE, kind] for kind in Memory.Kind)

    @classmethod
    def of_games(cls, games: list[int]) -> "Census":
        key = f"census:{hash(tuple(games))}"
        if (census := cache.get(key)) is None:
            census = cls.of(Q(bond__player__game__in=games, bond__player__is_sandbox=False))
            if census.total >= CACHED_FROM:
                cache.set(key, census, CACHE_SECONDS)
        return census

    @classmethod
    def of(cls, chosen: Q) -> "Census":
        memories = Memory.objects.filter(chosen).exclude(status=Memory.Status.SUGGESTED)
        return cls(list(memories.values_list("kind", "status", "importance").annotate(Count("pk"))))

    def kinds_chart(self) -> Chart:
        kinds = kind_names()
        return Chart("bar", list(kinds.values()), self._series(self.by_kind, list(kinds)), stacked=True)

    def importance_chart(self) -> Chart:
        levels = list(range(1, MOST_IMPORTANT + 1))
        return Chart("bar", levels, self._series(self.by_importance, levels)[:2], x_title=_("Importance"))

    def _series(self, counts: Counter, keys: list) -> list[Series]:
        return [
            Series(name, [counts[status, key] for key in keys], colour)
            for (status, name), colour in zip(status_names().items(), (TEAL, GREY, AMBER), strict=True)
        ]


class Activity:
    """The daily counts of the last few weeks."""

    def __init__(self, games: list[int], today: date) -> None:
        self.days = [today - timedelta(back) for back in reversed(range(DAYS_SHOWN))]
        tallies = Tally.objects.filter(game__in=games, date__gte=self.days[0]).values_list("measure", "date")
        self._counts = {(measure, day): int(count) for measure, day, count in tallies.annotate(Sum("count"))}

    def totals(self) -> dict[str, int]:
        return {measure: sum(self._daily(measure)) for measure in Measure.values}

    def memory_chart(self) -> Chart:
        return self._chart(
            "line",
            (_("Written"), Measure.WRITTEN, TEAL),
            (_("Merged"), Measure.MERGED, BLUE),
            (pgettext("memories", "Faded"), Measure.FADED, GREY),
            (_("Forgotten"), Measure.FORGOTTEN, VIOLET),
        )

    def llm_chart(self) -> Chart:
        return self._chart("bar", (_("Calls"), Measure.LLM_CALLS, BLUE), (_("Failures"), Measure.LLM_FAILURES, RED))

    def _chart(self, kind: str, *series: tuple[str, str, str]) -> Chart:
        first = min((day for _measure, day in self._counts), default=self.days[-1])
        if first >= self.days[-FEWEST_DAYS]:  # too short a history to draw lines through
            kind, shown = "bar", FEWEST_DAYS
        else:
            shown = DAYS_SHOWN
        labels = [date_format(day, _("M j")) for day in self.days[-shown:]]
        return Chart(kind, labels, [Series(name, self._daily(what)[-shown:], colour) for name, what, colour in series])

    def _daily(self, measure: str) -> list[int]:
        return [self._counts.get((measure, day), 0) for day in self.days]
