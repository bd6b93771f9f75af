"""A quick look at a line, for recall."""

from dataclasses import dataclass

from language.embedder import Embeddings
from language.judge.heads import TOPICS, columns_of, sigmoid, softmax
from language.judge.model import SHIPPED, Models
from language.judge.network import grams, own_embeddings
from language.labels import Happening, Intent, Slot, Topic
from language.vectors import Vector

INTENTS = tuple(Intent)
# Who would have told what the line seeks. None is either, or nobody.
TELLERS = (None, "player", "character")
KINDS = (*Slot, *Happening)
COLUMNS = columns_of(intent=len(INTENTS), teller=len(TELLERS), kind=len(KINDS), topic=len(TOPICS))


@dataclass(frozen=True)
class Gist:
    intent: Intent
    # These are all chances.
    intents: dict[Intent, float]
    tellers: dict[str | None, float]
    # That a memory of each of `KINDS` would answer the line, or bear on it.
    kinds: Vector
    topics: dict[Topic, float]

    @property
    def small_talk(self) -> float:
        return self.intents[Intent.SMALL_TALK]


def gist(text: str, embeddings: Embeddings, models: Models = SHIPPED) -> Gist:
    logits = models.gist.logits(own_embeddings(embeddings).one(text), grams(text))
    intents, flags = softmax(logits[COLUMNS["intent"]]), sigmoid(logits)
    return Gist(
        intent=INTENTS[intents.argmax()],
        intents=dict(zip(INTENTS, intents.tolist(), strict=True)),
        tellers=dict(zip(TELLERS, softmax(logits[COLUMNS["teller"]]).tolist(), strict=True)),
        kinds=flags[COLUMNS["kind"]],
        topics=dict(zip(TOPICS, flags[COLUMNS["topic"]].tolist(), strict=True)),
    )
