"""Answering `memory_recall`."""

import re
from dataclasses import dataclass
from datetime import date

from language.script import LANGUAGES, folded
from memories.models import Bond
from memories.recall import recall
from memories.working.chain import FINISHED, OpenTask, with_info
from memories.working.corrections import overridden
from memories.working.graph import Graph, Info, matching
from memories.working.steps import visible
from memories.working.wording import wording

TASKS_LISTED = 20
MOST_KEYWORDS = 20

_SEPARATOR = re.compile("[,，、;；|]")


@dataclass(frozen=True)
class FoundMemory:
    kind: str
    text: str
    occurred_on: date | None
    status: str
    tentative: bool
    # "say", or "background" for what is known but not to be brought up.
    mention: str


@dataclass(frozen=True)
class Findings:
    persona: str | None
    tasks: list[OpenTask]
    triples: list[Info]
    memories: list[FoundMemory]
    palace: list[str]
    # How many woken secrets were kept out.
    withheld: int


def look_up(bond: Bond, query: str, *, depth: int, public: bool) -> Findings:
    keywords = [word for part in _SEPARATOR.split(query) if (word := part.strip())][:MOST_KEYWORDS]
    persona, chain = _standing("persona", keywords), _standing("chain", keywords)
    subjects = [word for word in keywords if word not in persona | chain]

    tasks = list(visible(bond, public=public))
    named = matching([task.task_id for task in tasks], subjects)
    tasks = [task for task in tasks if chain or task.task_id in named]
    tasks = sorted(tasks, key=lambda task: (task.state in FINISHED, task.state != task.State.ACTIVE))[:TASKS_LISTED]

    graph = Graph(bond, public=public)
    nodes = graph.named(keywords) | {node for task in tasks if task.state not in FINISHED for node in task.nodes}
    triples = graph.walk(nodes or (graph.meant(query) if subjects else ()), depth)
    stale = overridden(bond, triples)

    recalled = recall(bond, query if subjects else "", public=public)
    return Findings(
        persona=recalled.persona if persona else None,
        tasks=with_info(bond, tasks, public=public),
        triples=[triple for triple in triples if triple not in stale],
        memories=[
            FoundMemory(m.kind, m.text, m.occurred_on, m.status, m.tentative, m.mention)
            for m in (recalled.memories if subjects else [])
        ],
        palace=[entry["content"] for entry in recalled.palace],
        withheld=recalled.withheld,
    )


def _standing(query: str, keywords: list[str]) -> set[str]:
    words = {word for language in LANGUAGES for word in wording(language)[query]}
    return {
        keyword for keyword in keywords if folded(keyword) in words or words.issuperset(folded(keyword).split() or [""])
    }
