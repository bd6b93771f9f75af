"""Running an int8 encoder on the CPU."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from language.vectors import Vectors

# Padded tokens per forward pass: small enough that a recall never waits long behind a batch.
BATCH_TOKENS = 384
# Bulk work runs this many passes side by side. One more lane is kept for the single line of a recall.
BULK_LANES = 2

_bulk = ThreadPoolExecutor(BULK_LANES, "encoder")


class Runtime:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._encoder: Any = None
        self._starting = threading.Lock()

    def states(self, batches: Sequence[list[list[int]]]) -> Iterator[Vectors]:
        """For each batch of token ids, the last layer's states: rows by tokens by dimensions."""
        return (_bulk.map if len(batches) > 1 else map)(self._forward, batches)

    def _forward(self, batch: list[list[int]]) -> Vectors:
        # Started on first use: its threads would not survive a fork.
        with self._starting:
            self._encoder = self._encoder or _start(self._folder)
        return np.array(self._encoder.forward_batch(batch).last_hidden_state)


def _start(folder: Path) -> Any:
    from ctranslate2 import Encoder

    # A fifth faster, but CTranslate2 does not choose it by itself.
    if {"X86_V4", "AVX512_SKX"} & set(np.show_config("dicts")["SIMD Extensions"].get("found", ())):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    return Encoder(str(folder), compute_type="int8", inter_threads=BULK_LANES + 1, intra_threads=1)
