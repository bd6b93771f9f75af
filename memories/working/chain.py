"""The chain of tasks, as every recall carries it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from characters.sql import Query, rows
from language.quoting import quoted
from language.script import folded
from language.terms import search_terms
from memories.models import Bond, Task
from memories.working.corrections import overridden
from memories.working.graph import Info
from memories.working.wording import wording

PAUSED_SHOWN = 3
# The newest triples of a task that a recall carries. `memory_recall` reaches the rest.
INFO_SHOWN = 12
LONGEST_CUE = 300
FINISHED_KEPT = timedelta(days=7)

FINISHED = (Task.State.DONE, Task.State.CANCELLED)

_OPEN = Query(
    """select {columns} from memories_task t
       where t.bond_id = %(bond)s and t.state in ('active', 'paused') and (t.public or not %(public)s)
       order by t.used_at desc, t.id desc""",
    t=Task,
)
_INFO = """select subject, relation, object from memories_triple
           where bond_id = %(bond)s and subject = any(%(nodes)s) and (public or not %(public)s) order by id"""


@dataclass(frozen=True)
class OpenTask:
    task_id: str
    description: str
    state: str
    info: list[Info]


def open_tasks(bond: Bond, text: str, *, public: bool = False) -> list[OpenTask]:
    """The active task, then the paused ones that this line names or that were used last."""
    tasks = [task for (task,) in _OPEN.all(bond=bond.pk, public=public)] if bond.uses_tasks else []
    active = [task for task in tasks if task.state == Task.State.ACTIVE]
    paused = [task for task in tasks if task.state == Task.State.PAUSED]
    if len(paused) > 1:
        # Stems and pairs of characters, looked for as they are: cutting every task into terms would take too long.
        asked = {term for term in search_terms(text[:LONGEST_CUE]) if len(term) > 1}
        paused.sort(key=lambda task: -sum(map(folded(task.words).__contains__, asked)))
    return with_info(bond, active + paused[:PAUSED_SHOWN], public=public)


def with_info(bond: Bond, tasks: Sequence[Task], *, public: bool) -> list[OpenTask]:
    """Each task with its newest triples, but for those that the player has since settled differently."""
    nodes = [node for task in tasks for node in task.nodes]
    info = [Info(*row) for row in rows(_INFO, {"bond": bond.pk, "nodes": nodes, "public": public})] if nodes else []
    newest = {task: [note for note in info if note.subject in task.nodes][-INFO_SHOWN:] for task in tasks}
    stale = overridden(bond, [note for notes in newest.values() for note in notes])
    return [
        OpenTask(task.task_id, task.description, task.state, [note for note in notes if note not in stale])
        for task, notes in newest.items()
    ]


def task_lines(tasks: Sequence[OpenTask], language: str) -> list[str]:
    """Prompt lines, the heading first and the least needed last."""
    words = wording(language)
    lines = [words["heading"]] if tasks else []
    for task in tasks:
        state = words["states"][task.state]
        lines.append(
            words["task"].format(task_id=quoted(task.task_id), state=state, description=quoted(task.description))
        )
        lines += [f"  - {quoted(i.subject)} {quoted(i.relation)} {quoted(i.object)}" for i in task.info]
    return lines


def tidy_tasks(bond: Bond, now: datetime) -> int:
    """Delete the locked bond's long-finished tasks, with the nodes that only they used. Returns how many tasks."""
    tasks = list(bond.tasks.filter(state__in=FINISHED, used_at__lt=now - FINISHED_KEPT))
    if tasks:
        bond.triples.filter(subject__in=own_nodes(bond, tasks)).delete()
        bond.tasks.filter(pk__in=[task.pk for task in tasks]).delete()
    return len(tasks)


def own_nodes(bond: Bond, tasks: Sequence[Task]) -> set[str]:
    """The nodes of these tasks that no other task uses."""
    others = bond.tasks.exclude(pk__in=[task.pk for task in tasks]).values_list("nodes", flat=True)
    return {node for task in tasks for node in task.nodes}.difference(*others)
