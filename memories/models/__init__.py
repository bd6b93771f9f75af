"""No `__str__` here holds a player's words: it reaches admin log entries and error reports."""

from memories.models.bond import Bond, PlayDay, Player
from memories.models.memory import Excerpt, Memory, Mention
from memories.models.relationship import RelationshipChange
from memories.models.runs import *  # noqa: F403
from memories.models.turn import Speaker, Tombstone, Turn
from memories.models.usage import Tally
from memories.models.working import Task, Triple

__all__ = [
    "Bond",
    "Excerpt",
    "Memory",
    "Mention",
    "PlayDay",
    "Player",
    "RelationshipChange",
    "Speaker",
    "Tally",
    "Task",
    "Tombstone",
    "Triple",
    "Turn",
]
