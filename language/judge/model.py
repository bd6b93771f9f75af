"""The trained models. Each loads on first use, once a process."""

from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from language.embedder.checkpoints import GRANITE, XLM_ROBERTA
from language.judge.encoder import TunedEncoder
from language.judge.network import Network
from language.vectors import Vectors

WEIGHTS = Path(__file__).with_name("weights")


class Models:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def prepare(self) -> None:
        """Do the slow work of a first use. It starts no thread, so a process may fork afterwards."""
        _ = self.quick, self.careful

    @cached_property
    def quick(self) -> TunedEncoder:
        """Reads every line."""
        return TunedEncoder(GRANITE, self.path("quick"), every_language=True)

    @cached_property
    def careful(self) -> TunedEncoder:
        """Five times as slow, and wrong less often. It reads again the short lines that may matter."""
        return TunedEncoder(XLM_ROBERTA, self.path("careful"), every_language=False)

    @cached_property
    def gist(self) -> Network:
        return Network(self.path("gist"))

    @cached_property
    def line(self) -> Network:
        return Network(self.path("line"))

    @cached_property
    def pair(self) -> Network:
        return Network(self.path("pair"))

    @cached_property
    def pain(self) -> Network:
        return Network(self.path("pain"))

    @cached_property
    def cue(self) -> Vectors:
        return load_file(self.path("cue"))["turn"].astype(np.float32)


SHIPPED = Models(WEIGHTS)
