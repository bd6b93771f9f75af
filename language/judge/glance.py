"""A quick look at a line, for recall."""

from dataclasses import dataclass

from language.embedder import Embeddings
from language.judge.heads import TOPICS, sigmoid, softmax
from language.judge.model import SHIPPED, Models
from language.judge.network import grams, own_embeddings
from language.labels import Intent, Topic

INTENTS = tuple(Intent)


@dataclass(frozen=True)
class Gist:
    intent: Intent
    # The chance that the line has no subject.
    small_talk: float
    # The chance of every topic.
    topics: dict[Topic, float]


def gist(text: str, embeddings: Embeddings, models: Models = SHIPPED) -> Gist:
    logits = models.gist.logits(own_embeddings(embeddings).one(text), grams(text))
    intents, topics = softmax(logits[: len(INTENTS)]), sigmoid(logits[len(INTENTS) :])
    small_talk = float(intents[INTENTS.index(Intent.SMALL_TALK)])
    return Gist(INTENTS[intents.argmax()], small_talk, dict(zip(TOPICS, topics.tolist(), strict=True)))
