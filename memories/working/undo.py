"""Undoing the tool calls of a reply that fails, is regenerated or is taken back. The bond must be locked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Q, QuerySet

from memories.models import Bond, Task, Triple
from memories.models.working import Exchange
from memories.working.graph import embed

Row = dict[str, Any]
# By table and key: the fields that have changed, as they were, or None for a row that did not exist.
Undo = dict[str, Row | None]

_FIELDS: dict[type[Task | Triple], tuple[str, ...]] = {
    Task: ("task_id", "description", "state", "nodes", "public", "used_at"),
    Triple: ("subject", "relation", "object", "public"),
}


@contextmanager
def recording(bond: Bond, undo: Undo) -> Iterator[None]:
    """Add to `undo` what it would take to reverse the block."""
    newest = bond.triples.order_by("pk").values_list("pk", flat=True).last() or 0
    # Only a task's nodes ever lose a triple.
    nodes = {node for nodes in bond.tasks.values_list("nodes", flat=True) for node in nodes}
    linked = bond.triples.filter(subject__in=nodes)
    before = _rows(bond.tasks.all(), linked)
    yield
    after = _rows(bond.tasks.all(), linked | bond.triples.filter(pk__gt=newest))
    for key in before.keys() | after.keys():
        old, new, earliest = before.get(key), after.get(key), undo.get(key, {})
        if old != new and earliest is not None:
            undo[key] = old and {name: old[name] for name in old if not new or old[name] != new[name]} | earliest


def revert(bond: Bond, undo: Undo) -> Undo:
    """Returns what would put the changes back again."""
    redo: Undo = {}
    if not undo:
        return redo
    for model in _FIELDS:
        wanted = {int(key.partition(":")[2]): row for key, row in undo.items() if key.startswith(model.__name__)}
        stored = model._default_manager.filter(bond=bond, pk__in=wanted)
        present = _rows(stored)
        stored.delete()
        for pk, row in wanted.items():
            key = f"{model.__name__}:{pk}"
            redo[key] = present.get(key)
            # A row that has been deleted since, and of which only a change was recorded, stays deleted.
            if row and len(fields := (redo[key] or {}) | row) == len(_FIELDS[model]):
                _put_back(bond, model(pk=pk, bond=bond, **fields))
    return redo


def undo_tool_calls(bond: Bond, turn_id: str) -> None:
    """If this turn is the last line or reply of a chat, undo what the reply's tools did. Call it before `reshape`."""
    last = Exchange.objects.filter(Q(line_id=turn_id) | Q(reply_id=turn_id), bond=bond).first()
    if last and last.undo:
        if last.reshaped == bond.reshaped:
            revert(bond, last.undo)
        drop_undo(bond)


def drop_undo(bond: Bond) -> None:
    """Undo data holds replaced values, so it goes whenever anything of the bond is erased."""
    Exchange.objects.filter(bond=bond).exclude(undo={}).update(undo={})


def _put_back(bond: Bond, row: Task | Triple) -> None:
    if isinstance(row, Triple):
        embed([row])
    elif bond.tasks.filter(task_id=row.task_id).exists():
        return
    elif row.state == Task.State.ACTIVE and bond.tasks.filter(state=row.state).exists():
        row.state = Task.State.PAUSED  # the game has started another since
    row.save(force_insert=True)


def _rows(*tables: QuerySet) -> dict[str, Row]:
    return {
        f"{table.model.__name__}:{row.pop('pk')}": row
        for table in tables
        for row in table.values("pk", *_FIELDS[table.model])
    }
