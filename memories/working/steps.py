"""Changing the chain of tasks. Each function needs the bond locked."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from memories.models import Bond, Task
from memories.working.chain import own_nodes
from memories.working.graph import spellings

MAX_TASKS = 300
MAX_NODES = 50
# How many ids an error offers.
IDS_OFFERED = 10


def visible(bond: Bond, *, public: bool) -> QuerySet[Task]:
    """The chain, the task that was used last first."""
    tasks = bond.tasks.order_by("-used_at", "-pk") if bond.pk else Task.objects.none()
    return tasks.filter(public=True) if public else tasks


def find_task(bond: Bond, task_id: str, *, public: bool) -> Task:
    tasks = visible(bond, public=public)
    if task := tasks.filter(task_id=task_id).first():
        return task
    raise Http404(f"There is no task {task_id!r}. Use task_create, or one of these: {_ids(tasks)}.")


def start_task(bond: Bond, task_id: str, description: str, nodes: Sequence[str], *, public: bool) -> Task:
    """Create the task or, if the id is known, describe it anew and resume it."""
    task = bond.tasks.filter(task_id=task_id).first() or Task(bond=bond, task_id=task_id, public=public)
    if public and not task.public:
        raise ValidationError({"task_id": "This id cannot be used in a public scene. Choose another."})
    if not task.pk and bond.tasks.count() >= MAX_TASKS:
        oldest = _ids(visible(bond, public=public).reverse())
        raise ValidationError({"task_id": f"There is room for {MAX_TASKS} tasks. Use task_delete on some of {oldest}."})
    task.description, task.public = description, public
    _add_nodes(task, nodes, field="info_nodes")
    set_state(task, Task.State.ACTIVE)
    bond.uses_tasks = True
    bond.save(update_fields=["uses_tasks"])
    return task


def set_state(task: Task, state: str) -> None:
    if state == Task.State.ACTIVE:
        task.bond.tasks.filter(state=state).update(state=Task.State.PAUSED)
    task.state, task.used_at = state, timezone.now()
    task.save()


def link_nodes(task: Task, nodes: Sequence[str]) -> None:
    _add_nodes(task, nodes, field="info_node_names")
    task.used_at = timezone.now()
    task.save()


def delete_task(task: Task, *, with_nodes: bool, public: bool) -> None:
    if with_nodes:
        triples = task.bond.triples.filter(subject__in=own_nodes(task.bond, [task]))
        (triples.filter(public=True) if public else triples).delete()
    task.delete()


def _add_nodes(task: Task, nodes: Sequence[str], *, field: str) -> None:
    task.nodes = list(dict.fromkeys([*task.nodes, *spellings(task.bond, nodes)]))
    if len(task.nodes) > MAX_NODES:
        raise ValidationError({field: f"A task has at most {MAX_NODES} nodes. Add relations to those that it has."})


def _ids(tasks: QuerySet[Task]) -> list[str]:
    return list(tasks.values_list("task_id", flat=True)[:IDS_OFFERED])
