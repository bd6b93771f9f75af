"""Scoring, merging, promoting and forgetting, one bond at a time."""

from memories.consolidate.bond import Counts, consolidate
from memories.consolidate.polish import polish
from memories.remember import read_bond

__all__ = ["Counts", "consolidate", "consolidate_now"]


def consolidate_now(bond_id: int, *, dry_run: bool = False) -> Counts:
    """Do at once all that the workers would do for this bond. Reading is a change too, so a dry run leaves it out."""
    if not dry_run:
        read_bond(bond_id)
    counts, to_polish = consolidate(bond_id, dry_run=dry_run)
    if to_polish:
        polish(bond_id, to_polish)
    return counts
