"""Making one memory of several like events. Each excerpt keeps its own telling and date."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from language.labels import HOSTILE_DEEDS, Act, Deed
from language.vectors import Vector, unit
from memories.bonds import reshape
from memories.consolidate.fading import is_open_promise
from memories.consolidate.happenings import Happening
from memories.erase.rebuild import recount
from memories.importance import Factors
from memories.models import Bond, Memory, Mention
from memories.summaries import summarise

FEWEST_MERGED = 3
# Any event merges with its repeats. These deeds also merge with others of their kind that are this close in meaning.
DEED_CLOSENESS: dict[str, float] = {Deed.HELP: 0.25, Deed.GIFT: 0.25, Deed.CARE: 0.55, Deed.THANKS: 0.6, Deed.LOVE: 0.6}
# For a favour that its wording only hints at: "set a trap for Wren" has the form of one.
UNJUDGED_CLOSENESS = 0.45
# A deed is compared with this many of the latest groups, which keeps the work in step with the size of the bond.
GROUPS_COMPARED = 200


@dataclass(eq=False)
class _Group:
    members: list[Happening] = field(default_factory=list)
    total: Vector = field(default_factory=lambda: np.zeros(1, np.float32))

    def add(self, *happenings: Happening) -> None:
        self.members += happenings
        self.total = self.total + sum(happening.vector * happening.times for happening in happenings)

    @property
    def is_due(self) -> bool:
        told = sum(1 if h.memory.form == Memory.Form.SINGLE else FEWEST_MERGED for h in self.members)
        return len(self.members) > 1 and told >= FEWEST_MERGED and any(h.is_new for h in self.members)


def merge(bond: Bond, happenings: list[Happening]) -> dict[int, int]:
    """The bond is locked. Returns each memory that grew, with how many it took in."""
    kinds: dict[tuple, dict[tuple, _Group]] = defaultdict(lambda: defaultdict(_Group))
    for happening in filter(_may_merge, happenings):
        memory = happening.memory
        kind = memory.speaker, memory.about, memory.language, happening.deed or memory.act
        kinds[kind][happening.telling.key].add(happening)
    groups = [group for repeats in kinds.values() for group in _join_like_deeds(list(repeats.values()))]
    merged = {_merge(bond, group.members).pk: len(group.members) - 1 for group in groups if group.is_due}
    if merged:
        reshape(bond)
    return merged


def _may_merge(happening: Happening) -> bool:
    memory = happening.memory
    # A plan needs its own date, and each quarrel is made up or dismissed by itself.
    apart = memory.act == Act.PLAN or is_open_promise(memory) or memory.deed in HOSTILE_DEEDS
    return happening.is_ours and not (apart or memory.importance_fixed)


def _join_like_deeds(repeats: list[_Group]) -> list[_Group]:
    needed = DEED_CLOSENESS.get(repeats[0].members[0].deed)
    if needed is None:
        return repeats
    joined: list[_Group] = []
    undone = [group for group in repeats if group.members[0].telling.negated]
    centres = np.zeros((len(repeats), len(repeats[0].total)), np.float32)
    floors = np.zeros(len(repeats))
    for group in (group for group in repeats if not group.members[0].telling.negated):
        start = max(len(joined) - GROUPS_COMPARED, 0)
        floor = needed if any(h.memory.deed or h.telling.favour for h in group.members) else UNJUDGED_CLOSENESS
        margins = centres[start : len(joined)] @ unit(group.total) - np.maximum(floors[start : len(joined)], floor)
        if margins.max(initial=-1) >= 0:
            place = start + int(margins.argmax())
            joined[place].add(*group.members)
        else:
            place = len(joined)
            joined.append(group)
            floors[place] = floor
        # Not scaled to length one: this makes it the mean closeness to the members, so a group cannot drift.
        centres[place] = joined[place].total / sum(happening.times for happening in joined[place].members)
    return joined + undone


def _merge(bond: Bond, happenings: list[Happening]) -> Memory:
    """An earlier merge keeps its id; else the first event does."""
    memories = sorted((happening.memory for happening in happenings), key=lambda memory: memory.said_at)
    keeper = min(memories, key=lambda memory: memory.form != Memory.Form.MERGED)
    others = [memory.pk for memory in memories if memory is not keeper]
    bond.excerpts.filter(memory__in=others).update(memory=keeper)
    Mention.objects.filter(memory__in=others).update(memory=keeper)
    bond.memories.filter(replaced_by__in=others).update(replaced_by=keeper)
    bond.memories.filter(pk__in=others).only("pk").delete()

    latest = memories[-1]
    weightiest = max(memories, key=lambda memory: Factors(**memory.factors).in_itself)
    for name in ("factors", "emotion", "feeling", "topics"):
        setattr(keeper, name, getattr(weightiest, name))
    keeper.said_at, keeper.occurred_on, keeper.day = latest.said_at, latest.occurred_on, latest.day
    keeper.place = keeper.place if all(memory.place == keeper.place for memory in memories) else ""
    keeper.people = list(dict.fromkeys(name for memory in memories for name in memory.people))
    keeper.form, keeper.deed, keeper.revision = Memory.Form.MERGED, happenings[0].deed, bond.revision
    if any(memory.status == Memory.Status.ACTIVE for memory in memories):
        keeper.status = Memory.Status.ACTIVE
    keeper.text = summarise(keeper, list(keeper.excerpts.filter(is_detail=False).defer("vector"))) or latest.text
    recount(bond, keeper)
    keeper.save()
    return keeper
