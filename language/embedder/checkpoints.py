"""Pretrained models as they are published, and where their int8 copies are kept."""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that some checkpoints use)
import numpy as np
from safetensors import safe_open

from language.embedder.errors import EmbedderError

MODEL_FILES = ("config.json", "model.safetensors")
EMBEDDER_FILES = (*MODEL_FILES, "tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json")
# RoBERTa numbers its positions from after the padding index.
FIRST_POSITION = {"bert": 0, "xlm-roberta": 2, "roberta": 2}


@dataclass(frozen=True)
class Checkpoint:
    # On Hugging Face, or a folder.
    name: str
    # The setting that names a local copy.
    setting: str = ""
    files: tuple[str, ...] = EMBEDDER_FILES

    @property
    def source(self) -> str:
        return os.environ.get(self.setting) or self.name

    def folder(self) -> Path:
        folder = Path(self.source) if Path(self.source).is_dir() else _download(self.source, self)
        if missing := [name for name in self.files if not (folder / name).is_file()]:
            raise EmbedderError(f"{folder} is not a whole model: it lacks {', '.join(missing)}.")
        return folder

    def config(self) -> dict:
        config = json.loads((self.folder() / "config.json").read_bytes())
        if config["model_type"] not in FIRST_POSITION:
            raise EmbedderError(f"Jide runs BERT and RoBERTa models, not {config['model_type']}.")
        return config

    def weights(self, layers: int) -> dict[str, np.ndarray]:
        """Of the embeddings and the first layers."""
        wanted = ("embeddings.", *(f"encoder.layer.{number}." for number in range(layers)))
        with safe_open(self.folder() / "model.safetensors", "numpy") as stored:
            names = {name.removeprefix("roberta."): name for name in stored.keys()}  # noqa: SIM118
            return {
                name: stored.get_tensor(full).astype(np.float32, copy=False)
                for name, full in names.items()
                if name.startswith(wanted)
            }

    def converted(self, convert: Callable[[Path], None], changes: Path | None = None) -> Path:
        """The folder that `convert` fills on first use. Each tuning has one of its own."""
        identity = self.source
        if (weights := Path(self.source, "model.safetensors")).is_file():  # a folder can be given other weights
            identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime}"
        digest = hashlib.sha256(identity.encode() + (changes.read_bytes() if changes else b"")).hexdigest()
        models = Path(os.environ.get("JIDE_CACHE") or "~/.cache/jide").expanduser() / "models"
        target = models / f"{Path(self.source).name}-{digest[:8]}"
        if not target.exists():
            models.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=models) as scratch:
                draft = Path(scratch, "model")
                draft.mkdir()
                convert(draft)
                if not target.exists():  # another process may have finished first
                    draft.rename(target)
        return target


GRANITE = Checkpoint("ibm-granite/granite-embedding-107m-multilingual", "JIDE_MODEL_FOLDER")
# It has the same vocabulary.
XLM_ROBERTA = Checkpoint("FacebookAI/xlm-roberta-base", "JIDE_READER_FOLDER", MODEL_FILES)


@cache
def _download(name: str, checkpoint: Checkpoint) -> Path:
    from huggingface_hub import snapshot_download

    if name.startswith(("/", ".", "~")):
        raise EmbedderError(f"The model's folder {name} does not exist.")
    print(f"Fetching the model {name} (once)", file=sys.stderr)
    try:
        return Path(snapshot_download(name, allow_patterns=list(checkpoint.files)))
    except Exception as error:
        raise EmbedderError(
            f"Could not download the model {name} ({type(error).__name__}). "
            f"Set HF_ENDPOINT to a mirror, or {checkpoint.setting or 'JIDE_EMBEDDER'} to a local folder."
        ) from error
