"""Turning stored turns into memories: a reader proposes, and one writer checks and applies."""

from memories.remember.preview import preview
from memories.remember.queue import read_bond, read_soon, retry_set_aside, waiting_bonds

__all__ = ["preview", "read_bond", "read_soon", "retry_set_aside", "waiting_bonds"]
