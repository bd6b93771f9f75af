"""Celery tasks. Each carries ids alone, and is safe to run twice."""

from datetime import timedelta

from celery import shared_task

import memories.consolidate.tasks  # noqa: F401  (Celery looks for tasks in this module alone)
from memories.remember import read_bond, read_soon, waiting_bonds

# Longer than a healthy worker takes to start on a turn.
OVERDUE = timedelta(seconds=5)


@shared_task
def read_turns(bond_id: int) -> None:
    read_bond(bond_id, wait=False)


@shared_task
def read_turns_with_llm(bond_id: int) -> None:
    """The same work under another name, so that it goes to a queue of its own."""
    read_bond(bond_id, wait=False)


@shared_task
def read_waiting() -> None:
    """Pick up the turns whose task the broker lost, or whose reader died."""
    for bond_id in waiting_bonds(older_than=OVERDUE):
        read_soon(bond_id)
