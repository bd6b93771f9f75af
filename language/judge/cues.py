"""Turn a line's vector toward the memories that would answer it: from "what do I play?" toward "my clarinet"."""

from language.embedder import DEFAULT_MODEL, Embedder
from language.judge.model import SHIPPED, Models
from language.vectors import Vectors, unit


def toward_answers(vectors: Vectors, embedder: Embedder, models: Models = SHIPPED) -> Vectors:
    """It was learned in the default model's space, so another model's vectors stay as they are."""
    return unit(vectors + vectors @ models.cue) if embedder.name == DEFAULT_MODEL else vectors
