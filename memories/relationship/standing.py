"""Reading the relationship."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from characters.sql import rows
from memories.models import Bond
from memories.relationship.ledger import ENTRY_FIELDS, Numbers, running_totals
from memories.wording import names_of, wording

_LANDMARKS = """
    select c.id, c.cause, e.telling, c.at, c.is_conflict, c.resolved_by_id is not null
    from memories_relationshipchange c left join memories_excerpt e on e.id = c.excerpt_id
    where c.bond_id = %(bond)s and (c.is_milestone or c.is_conflict)
    order by c.is_conflict and c.resolved_by_id is null desc, c.at desc, c.id desc limit %(limit)s
"""


@dataclass(frozen=True)
class Milestone:
    text: str
    at: datetime


@dataclass(frozen=True)
class Conflict:
    id: int
    text: str
    at: datetime
    resolved: bool


@dataclass(frozen=True)
class Standing:
    familiarity: int
    trust: int
    affinity: int
    milestones: list[Milestone] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)


@dataclass(frozen=True)
class Cause:
    """One change, with the steps that it made after the daily caps."""

    id: int
    cause: str
    text: str
    at: datetime
    turn: str | None
    familiarity: int
    trust: int
    affinity: int


def standing(bond: Bond, *, limit: int | None = None) -> Standing:
    """The numbers, milestones and conflicts, oldest first. A limit keeps open conflicts first, then the latest."""
    state = Standing(bond.familiarity, bond.trust, bond.affinity)
    found = rows(_LANDMARKS, {"bond": bond.pk, "limit": limit}, often=True) if bond.pk and limit != 0 else []
    for key, cause, telling, at, is_conflict, resolved in sorted(found, key=lambda row: (row[3], row[0])):
        text, at = _text(bond, cause, telling), at.astimezone(bond.zone)
        if is_conflict:
            state.conflicts.append(Conflict(key, text, at, resolved))
        else:
            state.milestones.append(Milestone(text, at))
    return state


def history(bond: Bond) -> list[Cause]:
    if not bond.pk:
        return []
    changes = bond.changes.order_by("id").values_list(
        "pk", "excerpt__telling", "at", "turn__external_id", *ENTRY_FIELDS
    )
    totals = pairwise([Numbers(), *running_totals(change[4:] for change in changes)])
    return [
        Cause(key, cause, _text(bond, cause, telling), at.astimezone(bond.zone), turn, *map(int.__sub__, after, before))
        for (key, telling, at, turn, cause, *_), (before, after) in zip(changes, totals, strict=True)
    ]


def _text(bond: Bond, cause: str, telling: str | None) -> str:
    language = bond.player.language or bond.character.language
    return telling or wording(language)["causes"][cause].format(**names_of(bond, language))
