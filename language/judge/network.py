"""A small network over sentence vectors and hashed features. It needs no pass through an encoder of its own."""

import re
import zlib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from language.embedder import DEFAULT_MODEL, Embeddings, default_embedder
from language.script import HAN, folded
from language.vectors import Vector

BUCKETS = 2**15
# Of a long text, only the ends give n-grams.
END_CHARACTERS = 120

_UNIT = re.compile(rf"[{HAN}]|[^\W{HAN}]+|[?!]")


class Network:
    def __init__(self, weights: Path) -> None:
        stored = load_file(weights)
        self._table = stored.pop("features.weight")
        self._net = {name: value.astype(np.float32) for name, value in stored.items()}

    def logits(self, vector: Vector, features: list[int]) -> Vector:
        net = self._net
        hidden = np.maximum(net["hidden.weight"] @ vector + net["hidden.bias"], 0)
        hashed = self._table[features].sum(axis=0, dtype=np.float32) * net["features.scale"] / len(features) ** 0.5
        return net["out.weight"] @ hidden + net["out.bias"] + net["direct.weight"] @ vector + hashed


def grams(text: str) -> list[int]:
    """Words (in Chinese, characters), their pairs and triples, the starts of words, and the line's length."""
    if len(text) > 2 * END_CHARACTERS:
        text = f"{text[:END_CHARACTERS]} {text[-END_CHARACTERS:]}"
    units = _UNIT.findall(folded(text).replace("'", ""))
    padded = ["^", *units, "$"]
    return hashed(
        {
            f"#{len(units).bit_length()}",
            *units,
            *(f"{unit[:4]}-" for unit in units if len(unit) > 3),
            *map(" ".join, pairwise(padded)),
            *map(" ".join, zip(padded, padded[1:], padded[2:], strict=False)),
        }
    )


def hashed(names: Iterable[str]) -> list[int]:
    return sorted(zlib.crc32(name.encode()) % BUCKETS for name in names)


def own_embeddings(embeddings: Embeddings) -> Embeddings:
    """The judgements were learned on the default model's vectors, whichever model does the searching."""
    return embeddings if embeddings.embedder.name == DEFAULT_MODEL else Embeddings(default_embedder())
