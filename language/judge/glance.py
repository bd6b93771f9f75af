"""A quick look at a line, for recall: one small network over its sentence vector and its n-grams."""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from language.embedder import DEFAULT_MODEL, Embeddings, default_embedder
from language.judge.heads import TOPICS, WEIGHTS, sigmoid, softmax
from language.labels import Intent, Topic
from language.script import HAN, folded
from language.vectors import Vector

INTENTS = tuple(Intent)
# The intents, then the topics.
OUTPUTS = len(INTENTS) + len(TOPICS)
BUCKETS = 2**15
# What a line asks shows at its ends.
END_CHARACTERS = 120

_UNIT = re.compile(rf"[{HAN}]|[^\W{HAN}]+|[?!]")


@dataclass(frozen=True)
class Gist:
    intent: Intent
    # The chance that the line has no subject.
    small_talk: float
    # The chance of every topic.
    topics: dict[Topic, float]


def gist(text: str, embeddings: Embeddings) -> Gist:
    return glance(text, own_embeddings(embeddings).one(text), WEIGHTS / "gist.safetensors")


def glance(text: str, vector: Vector, weights: Path) -> Gist:
    net, buckets = _network(weights), grams(text)
    hidden = np.maximum(net["hidden.weight"] @ vector + net["hidden.bias"], 0)
    logits = net["out.weight"] @ hidden + net["out.bias"] + net["direct.weight"] @ vector
    logits += net["grams.weight"][buckets].sum(axis=0) / len(buckets) ** 0.5
    intents = softmax(logits[: len(INTENTS)])
    topics = sigmoid(logits[-len(TOPICS) :]).tolist()
    return Gist(INTENTS[intents.argmax()], float(intents[0]), dict(zip(TOPICS, topics, strict=True)))


def grams(text: str) -> list[int]:
    """Hashed words (in Chinese, characters), their pairs and triples, the starts of words, and the line's length."""
    if len(text) > 2 * END_CHARACTERS:
        text = f"{text[:END_CHARACTERS]} {text[-END_CHARACTERS:]}"
    units = _UNIT.findall(folded(text).replace("'", ""))
    padded = ["^", *units, "$"]
    names = {
        f"#{len(units).bit_length()}",
        *units,
        *(f"{unit[:4]}-" for unit in units if len(unit) > 3),
        *map(" ".join, zip(padded, padded[1:], strict=False)),
        *map(" ".join, zip(padded, padded[1:], padded[2:], strict=False)),
    }
    return sorted(zlib.crc32(name.encode()) % BUCKETS for name in names)


def own_embeddings(embeddings: Embeddings) -> Embeddings:
    """The judgements were learned on the default model's vectors, whichever model does the searching."""
    return embeddings if embeddings.embedder.name == DEFAULT_MODEL else Embeddings(default_embedder())


@cache
def _network(weights: Path) -> dict[str, np.ndarray]:
    net = {name: value.astype(np.float32) for name, value in load_file(weights).items()}
    net["grams.weight"] *= net.pop("grams.scale")
    return net
