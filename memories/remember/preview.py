from datetime import datetime

from memories.models import Bond, Memory, Speaker, Turn
from memories.remember.drafts import deed_carrier, draft_memory
from memories.remember.reading import read_turns
from memories.turns import local_time


def preview(bond: Bond, text: str, *, speaker: str = Speaker.PLAYER, at: datetime | None = None) -> list[Memory]:
    """The unsaved memories that this line would become."""
    turn = Turn(speaker=speaker, text=text, at=local_time(bond, at), conversation=0)
    result = read_turns(bond, [turn])
    (reading,) = result.readings
    carrier = deed_carrier(reading.proposals)
    return [draft_memory(bond, turn, p, reading.deed if p is carrier else None, result) for p in reading.proposals]
