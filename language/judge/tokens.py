"""Text as the judges' tokens, with where each stands in it. Both judges have the default embedder's vocabulary."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from language.embedder import default_embedder
from language.embedder.local import LocalEmbedder
from language.script import HAN, simplified

OPEN, CLOSE, UNKNOWN = 0, 2, 3
VOCABULARY = 250_002

_USUAL = re.compile(rf"▁?[ -\xff\W{HAN}]*")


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
    tokenizer = _tokenizer()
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


def usual_tokens() -> NDArray[np.intp]:
    """Those that Chinese and English lines are made of. The other languages' would take twice as much memory again."""
    pieces = map(_tokenizer().id_to_token, range(VOCABULARY))
    return np.flatnonzero([_USUAL.fullmatch(piece) is not None and simplified(piece) == piece for piece in pieces])


def _tokenizer() -> Any:
    return cast(LocalEmbedder, default_embedder()).tokenizer
