"""Taking things out of memory. The API, the portal, the admin and the jobs all come through here."""

from memories.erase.plan import Erasure, holdings, plan_erasure
from memories.erase.remove import forget, take_back, take_back_turn, unsay
from memories.erase.requests import clear_bond, clear_bonds, erase, erase_bonds, erase_player

__all__ = [
    "Erasure",
    "clear_bond",
    "clear_bonds",
    "erase",
    "erase_bonds",
    "erase_player",
    "forget",
    "holdings",
    "plan_erasure",
    "take_back",
    "take_back_turn",
    "unsay",
]
