"""No `__str__` here holds a player's words: it reaches admin log entries and error reports."""

from memories.models.bond import Bond, PlayDay, Player
from memories.models.memory import Excerpt, Memory, Mention
from memories.models.relationship import RelationshipChange
from memories.models.runs import AccessRecord, Heartbeat, OutlookMark, Run, RunItem, SetAsideTurn
from memories.models.turn import Speaker, Tombstone, Turn
from memories.models.usage import Tally
from memories.models.working import Exchange, Task, Triple

__all__ = [
    "AccessRecord",
    "Bond",
    "Excerpt",
    "Exchange",
    "Heartbeat",
    "Memory",
    "Mention",
    "OutlookMark",
    "PlayDay",
    "Player",
    "RelationshipChange",
    "Run",
    "RunItem",
    "SetAsideTurn",
    "Speaker",
    "Tally",
    "Task",
    "Tombstone",
    "Triple",
    "Turn",
]
