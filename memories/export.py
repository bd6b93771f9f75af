"""Everything held about a player, but for the vectors and search terms that are computed from these words."""

from dataclasses import dataclass
from datetime import date, datetime

from django.utils import timezone

from memories.models import Bond, Memory, Player, Speaker, Task, Turn
from memories.present import MemoryInFull, in_full
from memories.relationship import Cause, Standing, history, standing

# PostgreSQL takes at most 65,535 parameters in a query.
BATCH = 5_000


@dataclass
class HeldMemory(MemoryInFull):
    """With the reader's judgements, which are data about the player too."""

    speaker: Speaker
    form: Memory.Form
    act: str
    deed: str | None
    feeling: str | None
    topics: list[str]
    said_at: datetime
    returns: int
    mentioned_at: datetime | None


@dataclass
class HeldTurn:
    id: str
    speaker: Speaker
    # Empty once it has been cleared.
    text: str
    at: datetime
    arrived_at: datetime
    session: str
    day: int | None
    place: str
    public: bool
    state: Turn.State


@dataclass
class HeldTask:
    task_id: str
    description: str
    state: Task.State
    nodes: list[str]
    used_at: datetime


@dataclass
class HeldTriple:
    id: int
    subject: str
    relation: str
    object: str
    created_at: datetime


@dataclass
class HeldPreferences:
    depth: Bond.Depth
    paused: bool
    blocked_topics: list[str]


@dataclass
class HeldBond:
    character: str
    character_name: str
    created_at: datetime
    preferences: HeldPreferences
    relationship: Standing
    relationship_changes: list[Cause]
    memories: list[HeldMemory]
    suggestions: list[HeldMemory]
    turns: list[HeldTurn]
    tasks: list[HeldTask]
    triples: list[HeldTriple]
    play_days: list[date]


@dataclass
class HeldPlayer:
    id: str
    name: str
    language: str
    # The player's own, or else the game's.
    timezone: str
    created_at: datetime | None


@dataclass
class Export:
    game: str
    exported_at: datetime
    player: HeldPlayer
    bonds: list[HeldBond]


def export_player(player: Player) -> Export:
    """A player who does not exist yet gives an export with no bonds."""
    bonds = player.bonds.select_related("character__game").order_by("id") if player.pk else []
    zone = str(player.timezone or player.game.timezone)
    profile = HeldPlayer(player.external_id, player.name, player.language, zone, player.created_at)
    return Export(player.game.name, timezone.now(), profile, [_bond(bond) for bond in bonds])


def _bond(bond: Bond) -> HeldBond:
    memories = _memories(list(bond.memories.order_by("said_at", "id")))
    turns = bond.turns.order_by("at", "id").values_list("external_id", *HeldTurn.__match_args__[1:])
    return HeldBond(
        character=bond.character.external_id,
        character_name=bond.character.name,
        created_at=bond.created_at,
        preferences=HeldPreferences(Bond.Depth(bond.depth), bond.paused, bond.blocked_topics),
        relationship=standing(bond),
        relationship_changes=history(bond),
        memories=[memory for memory in memories if memory.status != Memory.Status.SUGGESTED],
        suggestions=[memory for memory in memories if memory.status == Memory.Status.SUGGESTED],
        turns=[HeldTurn(*row) for row in turns],
        tasks=[HeldTask(*row) for row in bond.tasks.order_by("id").values_list(*HeldTask.__match_args__)],
        triples=[HeldTriple(*row) for row in bond.triples.order_by("id").values_list(*HeldTriple.__match_args__)],
        play_days=list(bond.play_days.order_by("date").values_list("date", flat=True)),
    )


def _memories(memories: list[Memory]) -> list[HeldMemory]:
    shown = [full for start in range(0, len(memories), BATCH) for full in in_full(memories[start : start + BATCH])]
    return [
        HeldMemory(
            **vars(full),
            speaker=Speaker(memory.speaker),
            form=Memory.Form(memory.form),
            act=memory.act,
            deed=memory.deed or None,
            feeling=memory.feeling or None,
            topics=memory.topics,
            said_at=memory.said_at,
            returns=memory.returns,
            mentioned_at=memory.mentioned_at,
        )
        for memory, full in zip(memories, shown, strict=True)
    ]
