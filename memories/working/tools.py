"""The six tools. Each class is the schema that a model sees, the check on its arguments, and the call."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from django.core.exceptions import ValidationError
from django.http import Http404
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from characters.models.text import storable
from language.script import LANGUAGES, folded
from memories.bonds import locked, saved
from memories.models import Bond, Task
from memories.screening import on_blocked_topic
from memories.working import graph, steps
from memories.working.arguments import Arguments
from memories.working.chain import OpenTask, with_info
from memories.working.corrections import overridden
from memories.working.graph import Info
from memories.working.lookup import Findings, look_up
from memories.working.wording import wording

MOST_TRIPLETS = 50

PAUSED = "The player has paused memory. Carry on without storing this."
BLOCKED = "The player does not want this topic remembered. Carry on without storing it."


def _one_line(text: str) -> str:
    try:
        storable(text)
    except ValidationError as error:
        raise ValueError(error.message) from None
    if not text.strip():
        raise ValueError("This must not be blank.")
    return " ".join(text.split())


def _state(name: Any) -> Any:
    states = {word: state for language in LANGUAGES for state, word in wording(language)["states"].items()}
    return states.get(folded(name).strip(), name) if isinstance(name, str) and name.isprintable() else name


Name = Annotated[str, Field(max_length=128), AfterValidator(_one_line)]
Sentence = Annotated[str, Field(max_length=500), AfterValidator(_one_line)]
Nodes = Annotated[list[Name], Field(max_length=steps.MAX_NODES)]
State = Annotated[Literal["active", "paused", "done", "cancelled"], BeforeValidator(_state)]


@dataclass(frozen=True)
class Refused:
    triple: Info
    reason: str


@dataclass(frozen=True)
class Outcome:
    stored: bool = True
    # Why nothing was stored.
    reason: str | None = None


@dataclass(frozen=True)
class Committed(Outcome):
    replaced: tuple[Info, ...] = ()
    refused: tuple[Refused, ...] = ()


@dataclass(frozen=True)
class TaskOutcome(Outcome):
    task: OpenTask | None = None


class Tool(Arguments):
    model_config = ConfigDict(extra="forbid")

    name: ClassVar[str]
    result: ClassVar[type] = TaskOutcome

    def call(self, bond: Bond, *, public: bool) -> Any:
        raise NotImplementedError


class WritingTool(Tool):
    def call(self, bond: Bond, *, public: bool) -> Outcome:
        bond = saved(bond)
        with locked(bond):
            if reason := self.refusal(bond):
                return self.result(stored=False, reason=reason)
            return self.write(bond, public)

    def refusal(self, bond: Bond) -> str | None:
        return PAUSED if bond.paused else BLOCKED if any(on_blocked_topic(bond, self.words())) else None

    def words(self) -> list[str]:
        """What the call would store, if all of it stands or falls together."""
        return []

    def write(self, bond: Bond, public: bool) -> Outcome:
        raise NotImplementedError


class MemoryRecall(Tool):
    """Search your notes, and what you remember of the player. Use it for what this turn's memory does not show."""

    name = "memory_recall"
    result = Findings

    query_intent: Sentence = Field(description="Names or keywords, separated by commas.")
    depth: int = Field(2, ge=1, description=f"How many links to follow from each node, up to {graph.MAX_DEPTH}.")

    def call(self, bond: Bond, *, public: bool) -> Findings:
        return look_up(bond, self.query_intent, depth=self.depth, public=public)


class Triplet(Arguments):
    model_config = ConfigDict(extra="forbid")

    subject: Name
    relation: Name
    object: Sentence


class MemoryCommit(WritingTool):
    """Note facts as triples, such as the state of a game. On a node that is linked to a task, a new value for a
    relation replaces the old one; elsewhere values add up."""

    name = "memory_commit"
    result = Committed

    triplets: list[Triplet] = Field(min_length=1, max_length=MOST_TRIPLETS)

    def write(self, bond: Bond, public: bool) -> Committed:
        notes = [Info(triplet.subject, triplet.relation, triplet.object) for triplet in self.triplets]
        reasons = {
            note: "The player has settled this differently" + ("." if public else f": {fact.text}")
            for note, fact in overridden(bond, notes).items()
        }
        blocked = on_blocked_topic(bond, [_spoken(f"{n.subject} {n.relation} {n.object}") for n in notes])
        reasons |= {note: BLOCKED for note, is_blocked in zip(notes, blocked, strict=True) if is_blocked}
        allowed = [note for note in notes if note not in reasons]
        return Committed(
            stored=bool(allowed),
            reason=None if allowed else reasons[notes[0]],
            replaced=tuple(graph.commit(bond, allowed, public=public)),
            refused=tuple(Refused(note, reason) for note, reason in reasons.items()),
        )


class TaskCreate(WritingTool):
    """Start something that spans several turns, such as a game or an errand. The task that was active is paused."""

    name = "task_create"

    task_id: Name = Field(description="A short name, such as Task_riddles.")
    description: Sentence
    info_nodes: Nodes = Field([], description="Subjects of the triples that hold the task's state.")

    def words(self) -> list[str]:
        return [self.description, *map(_spoken, [self.task_id, *self.info_nodes])]

    def write(self, bond: Bond, public: bool) -> TaskOutcome:
        return _shown(steps.start_task(bond, self.task_id, self.description, self.info_nodes, public=public), public)


class TaskSetState(WritingTool):
    """Pause, resume, finish or cancel a task. Resuming one pauses the task that was active."""

    name = "task_set_state"

    task_id: Name
    state: State = Field(description="进行中, 已暂停, 已完成 and 已取消 mean the same.")

    def write(self, bond: Bond, public: bool) -> TaskOutcome:
        task = steps.find_task(bond, self.task_id, public=public)
        steps.set_state(task, self.state)
        return _shown(task, public)


class TaskDelete(WritingTool):
    """Delete a task that is no longer needed."""

    name = "task_delete"
    result = Outcome

    task_id: Name
    delete_info_nodes: bool = Field(False, description="Also delete its nodes, but for those that another task uses.")

    def refusal(self, bond: Bond) -> None:
        """Pausing stops new memories, not the removal of old ones."""

    def write(self, bond: Bond, public: bool) -> Outcome:
        task = steps.find_task(bond, self.task_id, public=public)
        steps.delete_task(task, with_nodes=self.delete_info_nodes, public=public)
        return Outcome()


class TaskLinkInfo(WritingTool):
    """Link nodes to a task, so that their triples are shown with it."""

    name = "task_link_info"

    task_id: Name
    info_node_names: Nodes = Field(min_length=1, description="Subjects of triples.")

    def words(self) -> list[str]:
        return [_spoken(name) for name in self.info_node_names]

    def write(self, bond: Bond, public: bool) -> TaskOutcome:
        task = steps.find_task(bond, self.task_id, public=public)
        steps.link_nodes(task, self.info_node_names)
        return _shown(task, public)


TOOLS: dict[str, type[Tool]] = {
    tool.name: tool for tool in (MemoryRecall, MemoryCommit, TaskCreate, TaskSetState, TaskDelete, TaskLinkInfo)
}


def find_tool(name: str) -> type[Tool]:
    if name not in TOOLS:
        raise Http404(f"There is no such tool. These exist: {', '.join(TOOLS)}.")
    return TOOLS[name]


@cache
def definitions() -> list[dict[str, Any]]:
    """In OpenAI's function format."""
    described = []
    for name, tool in TOOLS.items():
        schema = tool.model_json_schema()
        schema = _plain(schema, schema.pop("$defs", {}))
        description = " ".join(schema.pop("description").split())
        described.append(
            {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}
        )
    return described


def _plain(schema: Any, parts: dict[str, Any]) -> Any:
    """Without references, which some providers refuse, or titles, which only cost tokens."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _plain(parts[schema["$ref"].rpartition("/")[2]], parts)
    return {key: _plain(value, parts) for key, value in schema.items() if key != "title"}


def _spoken(name: str) -> str:
    return name.replace("_", " ")


def _shown(task: Task, public: bool) -> TaskOutcome:
    return TaskOutcome(task=with_info(task.bond, [task], public=public)[0])
