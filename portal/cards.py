"""Memories as the album lays them out: on a timeline, or in sections."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Case, Count, Q, QuerySet, When, Window
from django.db.models.functions import Coalesce, RowNumber, TruncDate
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from language.labels import Act, Slot
from memories.models import Excerpt, Memory, Speaker

# A card shows this many of its latest excerpts. The memory's own page has them all.
WORDS_ON_A_CARD = 3

# In the order in which they are shown. A fact goes in the last one that fits.
SECTIONS = (
    (_("Who you are"), Q(slot__in=[Slot.NAME, Slot.NICKNAME, Slot.AGE, Slot.BIRTHDAY, Slot.IDENTITY, Slot.BELIEF])),
    (_("Your days"), Q(slot__in=[Slot.HOME, Slot.ORIGIN, Slot.JOB, Slot.SCHOOL, Slot.PROJECT, Slot.HABIT])),
    (_("Likes and dislikes"), Q(slot__in=[Slot.LIKE, Slot.DISLIKE, Slot.DIET])),
    (_("To be mindful of"), Q(slot__in=[Slot.ALLERGY, Slot.CONDITION, Slot.FEAR])),
    (_("Those around you"), Q(slot__in=[Slot.PARTNER, Slot.FAMILY, Slot.PET]) | ~Q(about__in=Speaker.values)),
    (_("Other things"), Q(about=Speaker.CHARACTER)),
    (_("No longer true"), Q(status=Memory.Status.OUTDATED)),
)
OTHER_THINGS = 5


@dataclass(frozen=True)
class Card:
    memory: Memory
    words: list[Excerpt]
    word_count: int

    @property
    def date(self) -> date:
        return self.memory.occurred_on or timezone.localdate(self.memory.said_at)

    @property
    def section(self) -> object:
        return SECTIONS[self.memory.section][0]  # type: ignore[attr-defined]

    @property
    def plan(self) -> str:
        """Whether it is a plan that is still "ahead", or one whose day has "passed". Jide cannot know how it went."""
        memory, today = self.memory, timezone.localdate()
        if memory.act not in (Act.PLAN, Act.PROMISE) or memory.status == Memory.Status.OUTDATED:
            return ""
        # One that names no day is dated by the day on which it was told.
        if self.date <= timezone.localdate(memory.said_at):
            return ""
        return "ahead" if self.date >= today else "passed"


def on_timeline(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    return memories.order_by(Coalesce("occurred_on", TruncDate("said_at")).desc(), "-said_at", "-id")


def in_sections(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    fits = [When(rule, then=number) for number, (_title, rule) in enumerate(SECTIONS)]
    sorted_in = memories.annotate(section=Case(*reversed(fits), default=OTHER_THINGS))
    return sorted_in.order_by("section", "status", "-said_at", "-id")


def original_words() -> QuerySet[Excerpt]:
    shown = ("memory", "text", "telling", "said_at", "start", "end", "turn__speaker")
    return Excerpt.objects.select_related("turn").only(*shown).order_by("-said_at", "-id")


def cards_for(memories: Iterable[Memory]) -> list[Card]:
    """One query, however many there are."""
    memories = list(memories)
    ranked = (
        original_words()
        .filter(memory__in=memories)
        .annotate(
            total=Window(Count("id"), partition_by="memory"),
            rank=Window(RowNumber(), partition_by="memory", order_by=("-said_at", "-id")),
        )
    )
    words: dict[int, list[Excerpt]] = defaultdict(list)
    totals = {}
    for excerpt in ranked.filter(rank__lte=WORDS_ON_A_CARD):
        words[excerpt.memory_id].insert(0, excerpt)
        totals[excerpt.memory_id] = excerpt.total
    return [Card(memory, words[memory.pk], totals.get(memory.pk, 0)) for memory in memories]
