"""Whether something told would hurt to be reminded of. It often shows only in several sentences together."""

from collections.abc import Sequence

from language.embedder import Embeddings
from language.judge.heads import sigmoid
from language.judge.model import SHIPPED, Models
from language.judge.network import grams
from language.vectors import Vector, unit


def pain(sentences: Sequence[str], embeddings: Embeddings, models: Models = SHIPPED) -> float:
    """The chance that it would."""
    return float(sigmoid(models.pain.logits(*pain_inputs(sentences, embeddings)))[0])


def pain_inputs(sentences: Sequence[str], embeddings: Embeddings) -> tuple[Vector, list[int]]:
    """Each kept sentence has a vector already, and the whole has none."""
    return unit(embeddings.of(sentences).sum(axis=0)), grams(" ".join(sentences))
