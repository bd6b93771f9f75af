"""Running an int8 encoder on the CPU."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from language.vectors import Vectors

# Padded tokens per forward pass: small enough that a recall never waits long behind a batch.
BATCH_TOKENS = 384
# A row is padded to a multiple of this, whatever else is in its batch: the width nudges the result.
WIDTH_STEP = 8
# Bulk work runs this many passes side by side. One more lane is kept for the single line of a recall.
BULK_LANES = 2

_bulk = ThreadPoolExecutor(BULK_LANES, "encoder")


class Runtime:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._encoder: Any = None
        self._starting = threading.Lock()

    def states(self, rows: Sequence[list[int]], keep: Callable[[Vectors], Vectors]) -> list[Vectors]:
        """For each row of token ids, what `keep` makes of the last layer's states, which are tokens by dimensions."""
        batches, kept = _batches(rows), dict[int, Vectors]()
        inputs = [[rows[number] for number in batch] for batch in batches]
        # The lanes do nothing else: each step in Python could leave a core idle, waiting for the interpreter's lock.
        for batch, states in zip(batches, (_bulk.map if len(batches) > 1 else map)(self._forward, inputs), strict=True):
            kept |= {number: keep(own[: len(rows[number])]) for number, own in zip(batch, states, strict=True)}
        return [kept[number] for number in range(len(rows))]

    def _forward(self, batch: list[list[int]]) -> Vectors:
        from ctranslate2 import StorageView

        # Started on first use: its threads would not survive a fork.
        with self._starting:
            self._encoder = self._encoder or _start(self._folder)
        width = _width(batch[0])
        ids = np.array([row + [0] * (width - len(row)) for row in batch], np.int32)
        lengths = np.array([len(row) for row in batch], np.int32)
        output = self._encoder.forward_batch(StorageView.from_array(ids), StorageView.from_array(lengths))
        return np.array(output.last_hidden_state)


def _width(row: list[int]) -> int:
    return -(-len(row) // WIDTH_STEP) * WIDTH_STEP


def _batches(rows: Sequence[list[int]]) -> list[list[int]]:
    """The rows' numbers. The longest come first, so that the lanes finish together."""
    by_width = defaultdict(list)
    for number, row in enumerate(rows):
        by_width[_width(row)].append(number)
    return [
        numbers[first : first + size]
        for width, numbers in sorted(by_width.items(), reverse=True)
        for size in [max(BATCH_TOKENS // width, 1)]
        for first in range(0, len(numbers), size)
    ]


def _start(folder: Path) -> Any:
    from ctranslate2 import Encoder

    # A fifth faster, but CTranslate2 does not choose it by itself.
    if {"X86_V4", "AVX512_SKX"} & set(np.show_config("dicts")["SIMD Extensions"].get("found", ())):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    return Encoder(str(folder), compute_type="int8", inter_threads=BULK_LANES + 1, intra_threads=1)
