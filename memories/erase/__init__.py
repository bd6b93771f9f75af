"""Taking things out of memory. The API, the portal, the admin and the jobs all come through here."""

from memories.erase.plan import Erasure, plan_erasure
from memories.erase.remove import forget, take_back, take_back_turn, unsay
from memories.erase.requests import clear_bond, erase, erase_bonds, erase_player

__all__ = [
    "Erasure",
    "clear_bond",
    "erase",
    "erase_bonds",
    "erase_player",
    "forget",
    "plan_erasure",
    "take_back",
    "take_back_turn",
    "unsay",
]
