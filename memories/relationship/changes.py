"""Writing to the ledger."""

from collections import deque
from datetime import date

from django.shortcuts import get_object_or_404
from django.utils import timezone

from language.labels import HOSTILE_DEEDS, Deed, Emotion
from language.terms import content_words
from memories.bonds import locked
from memories.importance import fix_importance
from memories.models import Bond, Excerpt, RelationshipChange, Turn
from memories.relationship.ledger import ENTRY_FIELDS, MAKING_UP_STEP, STEPS, TALK_STEP, Numbers, running_totals

MILESTONE_IMPORTANCE = 7
JOKE_IMPORTANCE = 2


def record_talk(bond: Bond, turn: Turn) -> None:
    """The player's first line of a day. The caller holds the lock, and calls `settle` afterwards."""
    _record(bond, turn, RelationshipChange.TALK, TALK_STEP).save()


def record_deed(bond: Bond, turn: Turn, deed: Deed, *, excerpt: Excerpt | None, is_news: bool) -> None:
    """The caller holds the lock, and calls `settle` afterwards."""
    quarrels = bond.changes.filter(is_conflict=True, resolved_by=None, at__lte=turn.at)
    makes_up = deed == Deed.SORRY and quarrels.exists()
    change = _record(bond, turn, deed, MAKING_UP_STEP if makes_up else STEPS[deed])
    change.excerpt = excerpt
    change.is_conflict = deed in HOSTILE_DEEDS
    weighty = is_news and excerpt is not None and _is_first_of_its_kind(bond, deed, excerpt)
    change.is_milestone = makes_up or (weighty and not change.is_conflict)
    change.save()
    if makes_up:
        quarrels.update(resolved_by=change)


def settle(bond: Bond) -> None:
    """Set the locked bond's numbers from its ledger."""
    # An apology whose quarrels have all been undone made up nothing.
    idle = bond.changes.filter(cause=Deed.SORRY, is_milestone=True, resolves=None)
    idle.update(is_milestone=False, **STEPS[Deed.SORRY]._asdict())
    last = deque(running_totals(bond.changes.order_by("id").values_list(*ENTRY_FIELDS)), maxlen=1)
    bond.familiarity, bond.trust, bond.affinity = last[0] if last else Numbers()
    bond.save(update_fields=Numbers._fields)


def set_numbers(bond: Bond, **numbers: int) -> None:
    """For a game with its own meter."""
    with locked(bond):
        now = timezone.now()
        bond.changes.create(cause=RelationshipChange.SET, at=now, date=now.date(), **numbers)
        settle(bond)


def dismiss_conflict(bond: Bond, conflict_id: int) -> None:
    """The player says that it was only a joke: its effect is undone, and its memory becomes a trifle."""
    with locked(bond):
        change = get_object_or_404(bond.changes, pk=conflict_id, is_conflict=True)
        if change.excerpt:
            memory = change.excerpt.memory
            memory.deed, memory.feeling, memory.emotion, memory.revision = "", "", Emotion.CALM, bond.revision
            fix_importance(memory, JOKE_IMPORTANCE)
            memory.save()
        change.delete()
        settle(bond)


def _is_first_of_its_kind(bond: Bond, deed: Deed, excerpt: Excerpt) -> bool:
    """A milestone is important, and is not the last one over again."""
    if excerpt.memory.importance < MILESTONE_IMPORTANCE:
        return False
    earlier = bond.changes.filter(cause=deed, is_milestone=True).order_by("at").values_list("excerpt__text", flat=True)
    words, known = content_words(excerpt.text), content_words(earlier.last() or "")
    return len(words & known) <= len(words) / 2


def _record(bond: Bond, turn: Turn, cause: str, step: Numbers) -> RelationshipChange:
    return RelationshipChange(
        bond=bond, turn=turn, cause=cause, at=turn.at, date=_cap_day(bond, turn), **step._asdict()
    )


def _cap_day(bond: Bond, turn: Turn) -> date:
    # A client could claim a new day for every gift.
    return (turn.arrived_at if turn.from_client else turn.at).astimezone(bond.zone).date()
