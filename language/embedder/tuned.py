"""A fine-tuned copy of the default model, which gives a state for every token. It shares the original's tokenizer."""

import hashlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from language.embedder import DEFAULT_MODEL, default_embedder
from language.embedder.local import LocalEmbedder, checkpoint_of, converted_model, make_model
from language.embedder.runtime import BATCH_TOKENS, Runtime
from language.script import simplified
from language.vectors import Vectors

OPEN, CLOSE = 0, 2


@dataclass(frozen=True)
class Tokens:
    """Token `n` is `text[starts[n]:ends[n]]`."""

    ids: list[int]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def within(self, start: int, end: int) -> slice:
        """The tokens that touch `text[start:end]`."""
        return slice(int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end)))


def tokenize(text: str) -> Tokens:
    """The tokenizer gives no offsets, so each token is looked for in the text, after the one before."""
    tokenizer = cast(LocalEmbedder, default_embedder()).tokenizer
    plain, origins = _plain(text)
    ids = tokenizer.encode(plain, add_special_tokens=False, encode_special_tokens=True).ids
    starts, ends, cursor, lost = [], [], 0, False
    for token in ids:
        piece = tokenizer.id_to_token(token).lstrip("▁")
        while plain[cursor : cursor + 1].isspace():
            cursor += 1
        # An unknown token stands for any number of characters.
        found = plain.find(piece, cursor, cursor + len(piece) + (200 if lost else 2))
        lost = found < 0 or (lost and not piece)
        start, cursor = (cursor, cursor) if found < 0 else (found, found + len(piece))
        starts.append(origins[start])
        ends.append(origins[cursor - 1] + 1 if cursor > start else origins[start])
    return Tokens(ids, np.array(starts, np.int64), np.maximum.accumulate(np.array(ends, np.int64)))


def _plain(text: str) -> tuple[str, Sequence[int]]:
    """The text in Simplified and half-width characters, and where each of those came from."""
    if text.isascii():
        return text, range(len(text) + 1)
    if len(converted := simplified(text)) == len(text):
        text = converted
    forms = [unicodedata.normalize("NFKC", character) for character in text.replace("’", "'")]
    return "".join(forms), [*chain.from_iterable([at] * len(form) for at, form in enumerate(forms)), len(text)]


def default_checkpoint() -> Path:
    return checkpoint_of(_source())


def _source() -> str:
    return os.environ.get("JIDE_MODEL_FOLDER") or DEFAULT_MODEL


class TunedEncoder:
    def __init__(self, changes: Path) -> None:
        self._runtime = Runtime(merged_model(changes))

    def states(self, rows: Sequence[list[int]]) -> list[Vectors]:
        """Only rows of one length share a batch: padding would let a row's neighbours nudge its result."""
        by_length = defaultdict(list)
        for number, row in enumerate(rows):
            by_length[len(row)].append(number)
        batches = [
            numbers[first : first + size]
            for length, numbers in by_length.items()
            for size in [max(BATCH_TOKENS // length, 1)]
            for first in range(0, len(numbers), size)
        ]
        outputs = self._runtime.states([[rows[number] for number in batch] for batch in batches])
        states = dict(zip(chain.from_iterable(batches), chain.from_iterable(outputs), strict=True))
        return [states[number] for number in range(len(rows))]


def merged_model(changes: Path) -> Path:
    """The folder of the int8 model, made on first use beside the original's."""
    original = converted_model(_source())
    target = original.with_name(f"{original.name}-tuned-{hashlib.sha256(changes.read_bytes()).hexdigest()[:8]}")
    if not target.exists():
        make_model(target, default_checkpoint(), changes)
    return target
