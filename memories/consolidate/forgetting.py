"""Putting each memory where the curve says that it belongs."""

from bisect import bisect_right
from collections import defaultdict
from datetime import date
from typing import NamedTuple

from django.db.models import Q

from language.labels import Act
from memories.consolidate.fading import Curve, Stage, is_protected
from memories.erase import forget
from memories.importance import Factors
from memories.models import Bond, Memory

_JUDGED_BY = (
    *("bond", "kind", "form", "status", "origin", "locked", "starred", "tentative", "concluded"),
    *("act", "deed", "importance", "factors", "returns", "touched_on", "occurred_on"),
)


class Aged(NamedTuple):
    faded: int
    # Back from faded, because it matters more now or the curve has been made gentler.
    revived: int
    forgotten: int


def age_memories(bond: Bond) -> Aged:
    """The bond is locked."""
    play_days = list(bond.play_days.order_by("date").values_list("date", flat=True))
    curve = Curve(bond.character.game.forgetting_pace, bond.depth)
    standing = Q(is_milestone=True) | Q(is_conflict=True, resolved_by=None)
    landmarks = set(bond.changes.filter(standing).values_list("excerpt__memory", flat=True))
    moved: dict[Stage, list[Memory]] = defaultdict(list)
    for memory in bond.memories.filter(status__in=[Memory.Status.ACTIVE, Memory.Status.FADED]).only(*_JUDGED_BY):
        stage = Stage.ACTIVE
        if not is_protected(memory, is_landmark=memory.pk in landmarks):
            age = len(play_days) - bisect_right(play_days, _ages_from(memory))
            stage = curve.stage(age, _importance_in_itself(memory), _reinforcement(memory))
        if stage is not (Stage.ACTIVE if memory.status == Memory.Status.ACTIVE else Stage.FADED):
            moved[stage].append(memory)

    for stage, status in ((Stage.ACTIVE, Memory.Status.ACTIVE), (Stage.FADED, Memory.Status.FADED)):
        bond.memories.filter(pk__in=[memory.pk for memory in moved[stage]]).update(
            status=status, revision=bond.revision
        )
    if moved[Stage.FORGOTTEN]:
        forget(bond, moved[Stage.FORGOTTEN])
    return Aged(len(moved[Stage.FADED]), len(moved[Stage.ACTIVE]), len(moved[Stage.FORGOTTEN]))


def _importance_in_itself(memory: Memory) -> int:
    """The curve counts the returns. Counted in the importance too, they would keep every routine for ever."""
    return max(round(Factors(**memory.factors).in_itself), 1) if memory.returns else memory.importance


def _reinforcement(memory: Memory) -> int:
    """A routine's repeats restart its clock. If they lengthened its life too, routines would pile up year on year."""
    return memory.returns if memory.form == Memory.Form.SINGLE else 0


def _ages_from(memory: Memory) -> date:
    """A plan is not forgotten before its day has come."""
    if memory.act == Act.PLAN and memory.occurred_on:
        return max(memory.touched_on, memory.occurred_on)
    return memory.touched_on
