"""What the player, or the game, does not want stored. Every route asks here before it writes."""

from collections.abc import Sequence

from language.embedder import Embeddings, get_embedder
from language.judge import touches_topics
from memories.models import Bond


def blocked_topics(bond: Bond) -> list[str]:
    return [*bond.blocked_topics, *bond.character.game.blocked_topics]


def unwanted(bond: Bond, texts: Sequence[str]) -> list[bool]:
    """For each text, whether it must not be stored."""
    return [True] * len(texts) if bond.paused else on_blocked_topic(bond, texts)


def on_blocked_topic(bond: Bond, texts: Sequence[str]) -> list[bool]:
    topics = blocked_topics(bond)
    return touches_topics(texts, topics, Embeddings(get_embedder())) if topics else [False] * len(texts)
