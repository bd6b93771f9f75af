"""Sentence vectors. Models load on first use, once a process."""

import os
import threading

from language.embedder.base import Embedder, Later
from language.embedder.checkpoints import GRANITE, Checkpoint
from language.embedder.errors import EmbedderError
from language.embedder.local import LocalEmbedder
from language.embedder.memo import Embeddings

__all__ = [
    "DEFAULT_MODEL",
    "Embedder",
    "EmbedderError",
    "Embeddings",
    "Later",
    "default_embedder",
    "get_embedder",
    "load_embedder",
    "search_model",
]

DEFAULT_MODEL = GRANITE.name

_loaded: dict[str, Embedder] = {}
_loading = threading.Lock()


def search_model() -> str:
    """The name that stored vectors record."""
    return os.environ.get("JIDE_EMBEDDER") or DEFAULT_MODEL


def get_embedder() -> Embedder:
    """The model behind every stored vector."""
    return load_embedder(search_model())


def default_embedder() -> Embedder:
    """The model that the built-in reader was trained on, whichever one does the searching."""
    return load_embedder(DEFAULT_MODEL)


def load_embedder(name: str) -> Embedder:
    if name not in _loaded:
        with _loading:
            if name not in _loaded:
                _loaded[name] = _open(name)
    return _loaded[name]


def _open(name: str) -> Embedder:
    if name == DEFAULT_MODEL:
        return LocalEmbedder(name, GRANITE)
    if url := os.environ.get("JIDE_EMBEDDER_URL"):
        from language.embedder.remote import RemoteEmbedder

        return RemoteEmbedder(name, url=url, key=os.environ.get("JIDE_EMBEDDER_KEY", ""))
    return LocalEmbedder(name, Checkpoint(name))
