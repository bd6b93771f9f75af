"""One pass over one bond: close conversations, rescore, merge, promote, fade, erase."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from language.llm import get_llm
from memories.bonds import load_bond, locked
from memories.consolidate.forgetting import age_memories
from memories.consolidate.happenings import load_happenings
from memories.consolidate.merging import merge
from memories.consolidate.promises import conclude_promises
from memories.consolidate.promotion import promote
from memories.consolidate.retention import clear_expired, drop_uncited
from memories.consolidate.scoring import rescore
from memories.importance import outlook_of
from memories.models import Bond, Tally
from memories.tally import tally
from memories.working import tidy_tasks


@dataclass
class Counts:
    # Conversations that had turns since the last pass.
    conversations: int = 0
    rescored: int = 0
    # Kept, or made anew.
    promises_closed: int = 0
    # Events that became part of another.
    merged: int = 0
    promoted: int = 0
    faded: int = 0
    revived: int = 0
    forgotten: int = 0
    turns_cleared: int = 0
    tasks_tidied: int = 0


class Outcome(NamedTuple):
    counts: Counts
    # Memories whose new summary the LLM may word better, once the lock is gone.
    to_polish: list[int]


def consolidate(bond_id: int, *, dry_run: bool = False, now: datetime | None = None) -> Outcome:
    """All or nothing. A dry run is the real one rolled back, so its counts are exact."""
    bond, now = load_bond(bond_id), now or timezone.now()
    # It may run the embedder, so it comes before the lock.
    outlook = outlook_of(bond.character) if bond.scored_revision < bond.character.revision else None
    with locked(bond):
        counts = Counts(conversations=_conversations(bond), tasks_tidied=tidy_tasks(bond, now))
        counts.turns_cleared = clear_expired(bond, now)
        has_news = bond.memories.filter(revision__gt=bond.consolidated_revision).exists()
        merges: dict[int, int] = {}
        if outlook:
            counts.rescored = rescore(bond, outlook)
        if has_news:
            happenings = load_happenings(bond)
            counts.promises_closed = conclude_promises(bond, happenings)
            # Promotion first: it reads each event's own labels, which merging pools.
            counts.promoted = promote(bond, happenings)
            merges = merge(bond, happenings)
            counts.merged = sum(merges.values())
        counts = replace(counts, **age_memories(bond)._asdict())
        if counts.forgotten:
            drop_uncited(bond)
        _finish(bond, counts, now)
        transaction.set_rollback(dry_run)
    return Outcome(counts, list(merges) if get_llm() and not dry_run else [])


def _conversations(bond: Bond) -> int:
    return bond.turns.filter(revision__gt=bond.consolidated_revision).values("conversation").distinct().count()


def _finish(bond: Bond, counts: Counts, now: datetime) -> None:
    bond.changed_at, bond.consolidated_at, bond.consolidated_revision = None, now, bond.revision
    bond.save(update_fields=["changed_at", "consolidated_at", "consolidated_revision"])
    for measure in (Tally.Measure.MERGED, Tally.Measure.PROMOTED, Tally.Measure.FADED, Tally.Measure.FORGOTTEN):
        tally(bond.character.game_id, measure, getattr(counts, measure.value))
