"""Run an embedding model on the CPU, in int8."""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from language.embedder.base import Embedder
from language.embedder.errors import EmbedderError
from language.embedder.runtime import BATCH_TOKENS, Runtime
from language.embedder.tokenizer import load_tokenizer
from language.vectors import Vectors, unit


def converted_model(name: str) -> Path:
    """The folder of the int8 model for a Hugging Face name or a local folder, made on first use."""
    models = Path(os.environ.get("JIDE_CACHE") or "~/.cache/jide").expanduser() / "models"
    identity = name
    if (weights := Path(name, "model.safetensors")).is_file():  # a folder can be given other weights
        identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime}"
    target = models / f"{Path(name).name}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
    if not target.exists():
        make_model(target, checkpoint_of(name))
    return target


def make_model(target: Path, checkpoint: Path, changes: Path | None = None) -> None:
    from language.embedder.convert import convert

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        convert(checkpoint, draft, changes)
        if not target.exists():  # another process may have finished first
            draft.rename(target)


def checkpoint_of(name: str) -> Path:
    return Path(name) if Path(name).is_dir() else _download(name)


@cache
def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    from language.embedder.convert import CHECKPOINT_FILES

    if name.startswith(("/", ".", "~")):
        raise EmbedderError(f"The embedding model's folder {name} does not exist.")
    print(f"Fetching the embedding model {name} (once)", file=sys.stderr)
    try:
        return Path(snapshot_download(name, allow_patterns=CHECKPOINT_FILES))
    except Exception as error:
        raise EmbedderError(
            f"Could not download the embedding model {name} ({type(error).__name__}). "
            "Set HF_ENDPOINT to a mirror, or JIDE_MODEL_FOLDER to a local folder."
        ) from error


class LocalEmbedder(Embedder):
    def __init__(self, name: str, *, source: str) -> None:
        self.name = name
        folder = converted_model(source)
        shape = json.loads((folder / "shape.json").read_bytes())
        self._width: int = shape["dimensions"]
        self._window: int = shape["window"]
        self._first_token: bool = shape["first_token"]
        self.tokenizer = load_tokenizer(folder)
        self._runtime = Runtime(folder)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A text longer than the model's window is the mean of its pieces."""
        pieces = [(row, piece) for row, text in enumerate(texts) for piece in self._pieces(text)]
        pieces.sort(key=lambda item: len(item[1]))
        sums = np.zeros((len(texts), self._width), np.float32)
        batches = list(_batches(pieces))
        outputs = self._runtime.states([[piece for _, piece in batch] for batch in batches])
        for batch, states in zip(batches, outputs, strict=True):
            for (row, piece), tokens in zip(batch, states, strict=True):
                sums[row] += tokens[0] * len(piece) if self._first_token else tokens[: len(piece)].sum(axis=0)
        return unit(sums)

    def _pieces(self, text: str) -> list[list[int]]:
        first, *body, last = self.tokenizer.encode(text, encode_special_tokens=True).ids
        step = self._window - 2
        return [[first, *body[start : start + step], last] for start in range(0, max(len(body), 1), step)]


def _batches(pieces: list[tuple[int, list[int]]]) -> Iterator[list[tuple[int, list[int]]]]:
    batch: list[tuple[int, list[int]]] = []
    for item in pieces:
        if batch and (len(batch) + 1) * len(item[1]) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
