"""A whole recall: persona, tasks, palace, memories, and whether to say, keep quiet or ask."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from characters.palace import palace_lines, persona_text, wake
from language.embedder import Embeddings, get_embedder
from language.labels import Intent
from memories.models import Bond, Speaker
from memories.recall.cue import embedded_part, read_surface, understand
from memories.recall.found import Recalled, fetch
from memories.recall.index import index_of
from memories.recall.prompt import clarifying_question, context_text, setting_of
from memories.recall.ranking import rank
from memories.recall.saying import choose_what_to_say, is_vague
from memories.recall.signals import surface_signals
from memories.relationship import Standing, standing
from memories.turns import local_time, recent_turns
from memories.working import OpenTask, open_tasks, task_lines

DEFAULT_LIMIT, MAX_LIMIT = 5, 50
MIN_BUDGET, DEFAULT_BUDGET, MAX_BUDGET = 1, 600, 100_000
# Milestones and conflicts in a recall. The relationship's own route has them all.
LANDMARKS = 5


@dataclass(frozen=True)
class RecentTurn:
    id: str
    speaker: str
    text: str
    at: datetime


@dataclass(frozen=True)
class Recall:
    persona: str
    context: str
    memories: list[Recalled]
    palace: list[dict[str, Any]]
    withheld: int
    clarify: str | None
    intent: Intent
    relationship: Standing
    tasks: list[OpenTask]
    recent: list[RecentTurn]


def recall(
    bond: Bond,
    text: str,
    *,
    at: datetime | None = None,
    day: int | None = None,
    limit: int = DEFAULT_LIMIT,
    budget: int = DEFAULT_BUDGET,
    public: bool = False,
    explain: bool = False,
) -> Recall:
    character, now = bond.character, local_time(bond, at)
    embeddings = Embeddings(get_embedder())
    # The embedder takes longest, so all that can do without it is done meanwhile.
    embeddings.start([embedded_part(bond, text)])
    index, surface = index_of(bond), read_surface(bond, text, at=now, day=day)
    signals = surface_signals(index, surface) if limit and len(index.excerpts) else None
    index.prepare()
    # These come last: on a small machine, the database may have to wait for the embedder's core.
    recent = [turn for turn in recent_turns(bond, now) if not public or turn.public or turn.speaker == Speaker.NARRATOR]
    tasks = open_tasks(bond, text, public=public)
    relationship = standing(bond, limit=0 if public else LANDMARKS)
    setting = setting_of(bond, now.date(), task_lines(tasks, character.language), relationship)
    persona = persona_text(character)
    shown_turns = [RecentTurn(t.external_id, t.speaker, t.text, t.at.astimezone(bond.zone)) for t in recent]

    cue = understand(bond, surface, recent, embeddings)
    if signals and (cue.own_turns or cue.game_days != surface.game_days):
        signals = surface_signals(index, cue)
    waking = wake(character, text, embeddings, cue.gist, affinity=bond.affinity, public=public)
    found = fetch(rank(index, cue, signals, character, limit=limit, public=public)) if signals else []
    choose_what_to_say(found, cue)
    clarify = clarifying_question(bond, found) if is_vague(found, cue) else None
    return Recall(
        persona=persona,
        context=context_text(
            bond,
            cue,
            setting,
            found=found,
            clarify=clarify,
            palace=palace_lines(character, waking),
            public=public,
            budget=budget,
        ),
        memories=[item.shown(explain=explain) for item in found],
        palace=[woken.as_dict(explain) for woken in waking.entries],
        withheld=waking.withheld,
        clarify=clarify,
        intent=cue.gist.intent,
        relationship=relationship,
        tasks=tasks,
        recent=shown_turns,
    )
