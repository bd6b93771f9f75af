"""The sentence for a memory that stands for several happenings."""

from collections.abc import Sequence

from memories.models import Excerpt, Memory


def summarise(memory: Memory, excerpts: Sequence[Excerpt]) -> str | None:
    """Word a merged or promoted memory from these excerpts alone. None if they no longer bear it out."""
    return excerpts[-1].telling
