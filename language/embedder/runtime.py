"""Running an int8 encoder on the CPU."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from language.embedder.base import Later
from language.vectors import Vectors

# Padded tokens per forward pass: small enough that a recall never waits long behind a batch.
BATCH_TOKENS = 384
# A row is padded to a multiple of this, whatever else is in its batch: the width nudges the result.
WIDTH_STEP = 4
# Bulk work runs this many passes side by side. One more lane is kept for small jobs, such as the line of a recall.
BULK_LANES = 2
# A caller that went straight on would keep the interpreter's lock from the pass, and then compete for its core.
HEAD_START_SECONDS = 0.00018

Lengths = NDArray[np.int32]
# Takes the last layer's states, which are rows by tokens by dimensions, and returns what is wanted of each row.
Keep = Callable[[Vectors, Lengths], Vectors]

_bulk = ThreadPoolExecutor(BULK_LANES, "bulk encoder")
# These only wait for a lane, so that their callers need not.
_small = ThreadPoolExecutor(32, "encoder")


class Runtime:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._encoder: Any = None
        self._loading = threading.Lock()

    def start(self, rows: Sequence[list[int]], keep: Keep) -> list[Later[Vectors]]:
        """Encode rows of token ids while the caller goes on. The longest are ready first."""
        pool = _small if sum(map(len, rows)) <= BATCH_TOKENS else _bulk
        coming: dict[int, Later[Vectors]] = {}
        for batch in _batches(rows):
            width = _width(rows[batch[0]])
            ids = np.array([rows[number] + [0] * (width - len(rows[number])) for number in batch], np.int32)
            kept = pool.submit(self._forward, ids, np.array([len(rows[n]) for n in batch], np.int32), keep)
            coming |= {number: partial(_row_of, kept, place) for place, number in enumerate(batch)}
        if coming:
            time.sleep(HEAD_START_SECONDS)
        return [coming[number] for number in range(len(rows))]

    def _forward(self, ids: NDArray[np.int32], lengths: Lengths, keep: Keep) -> Vectors:
        from ctranslate2 import StorageView

        # Loaded on first use: its threads would not survive a fork.
        with self._loading:
            self._encoder = self._encoder or _load(self._folder)
        output = self._encoder.forward_batch(StorageView.from_array(ids), StorageView.from_array(lengths))
        return keep(np.asarray(output.last_hidden_state), lengths)


def _row_of(kept: Future[Vectors], place: int) -> Vectors:
    return kept.result()[place]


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


def _load(folder: Path) -> Any:
    from ctranslate2 import Encoder

    # A fifth faster, but CTranslate2 does not choose it by itself.
    if {"X86_V4", "AVX512_SKX"} & set(np.show_config("dicts")["SIMD Extensions"].get("found", ())):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    return Encoder(str(folder), compute_type="int8", inter_threads=BULK_LANES + 1, intra_threads=1)
