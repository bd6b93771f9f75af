"""The character's own memories: which of them a line wakes, and how they are put to the model."""

from characters.palace.prompt import palace_lines, persona_text
from characters.palace.waking import Waking, Woken, affinity_needed, sort_out, stir, wake

__all__ = ["Waking", "Woken", "affinity_needed", "palace_lines", "persona_text", "sort_out", "stir", "wake"]
