"""Questions that ask for a kind of fact: "what do I do for a living?" shares no word with "is a nurse"."""

from functools import cache

import numpy as np

from language.embedder import Embedder
from language.script import LANGUAGES
from language.vectors import Vector, Vectors
from memories.recall.loading import SLOTS
from memories.wording import wording

# How like one of the model questions a line must be, and how nearly as like as the likest.
LIKENESS = 0.55
MARGIN = 0.06


def slots_asked_for(vector: Vector, embedder: Embedder) -> np.ndarray:
    """By slot, the line's likeness to a question for it, or zero. The last place is for a memory with no slot."""
    questions, slots = _model_questions(embedder)
    likeness = questions @ vector
    likeness[likeness < max(LIKENESS, likeness.max() - MARGIN)] = 0
    return (slots * likeness[:, None]).max(axis=0)


@cache
def _model_questions(embedder: Embedder) -> tuple[Vectors, np.ndarray]:
    asked = [item for language in LANGUAGES for item in wording(language)["questions"].items()]
    slots = np.array([[slot in names.split() for slot in (*SLOTS, "")] for _, names in asked])
    return embedder.embed([question for question, _ in asked]), slots
