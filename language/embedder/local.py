"""Run an embedding model on the CPU, in int8."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from language.embedder.base import Embedder, Later
from language.embedder.checkpoints import Checkpoint
from language.embedder.runtime import Lengths, Runtime
from language.embedder.tokenizer import load_tokenizer
from language.vectors import Vectors, unit


def converted_model(checkpoint: Checkpoint) -> Path:
    """The folder of the int8 model, with its tokenizer and shape."""

    def make(target: Path) -> None:
        from language.embedder.convert import convert

        source = checkpoint.folder()
        convert(checkpoint, target)
        shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
        shape = {
            "window": json.loads((source / "sentence_bert_config.json").read_bytes())["max_seq_length"],
            "first_token": json.loads((source / "1_Pooling/config.json").read_bytes())["pooling_mode_cls_token"],
            "dimensions": checkpoint.config()["hidden_size"],
        }
        (target / "shape.json").write_text(json.dumps(shape))

    return checkpoint.converted(make)


class LocalEmbedder(Embedder):
    def __init__(self, name: str, checkpoint: Checkpoint) -> None:
        self.name = name
        folder = converted_model(checkpoint)
        shape = json.loads((folder / "shape.json").read_bytes())
        self._width: int = shape["dimensions"]
        self._window: int = shape["window"]
        self._first_token: bool = shape["first_token"]
        self.tokenizer = load_tokenizer(folder)
        self._runtime = Runtime(folder)

    def start_encoding(self, texts: Sequence[str]) -> Later[Vectors]:
        """A text longer than the model's window is the mean of its pieces."""
        pieces = [(row, piece) for row, text in enumerate(texts) for piece in self._pieces(text)]
        coming = self._runtime.start([ids for _, ids in pieces], self._pool)

        def vectors() -> Vectors:
            sums = np.zeros((len(texts), self._width), np.float32)
            for (row, _), pooled in zip(pieces, coming, strict=True):
                sums[row] += pooled()
            return unit(sums)

        return vectors

    def _pool(self, states: Vectors, lengths: Lengths) -> Vectors:
        if self._first_token:
            return states[:, 0] * lengths[:, None].astype(np.float32)
        return states.sum(axis=1, where=(np.arange(states.shape[1]) < lengths[:, None])[..., None])

    def _pieces(self, text: str) -> list[list[int]]:
        first, *body, last = self.tokenizer.encode(text, encode_special_tokens=True).ids
        step = self._window - 2
        return [[first, *body[start : start + step], last] for start in range(0, max(len(body), 1), step)]
