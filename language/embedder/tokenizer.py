"""A model's tokenizer.

For a vocabulary of 250,000 pieces the tokenizers library holds 300 MB, and SentencePiece, which made it, 35 MB.
"""

import base64
import json
import os
from pathlib import Path
from typing import Any, NamedTuple


def load_tokenizer(folder: Path) -> Any:
    """Either kind has `encode(text).ids` and `id_to_token`."""
    source, pieces = folder / "tokenizer.json", folder / "pieces.model"
    if not pieces.exists() and (model := _as_sentencepiece(json.loads(source.read_bytes()))):
        draft = pieces.with_suffix(f".{os.getpid()}")
        draft.write_bytes(model)
        draft.replace(pieces)
    if pieces.exists():
        return PieceTokenizer(pieces)

    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(source))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


class Encoding(NamedTuple):
    ids: list[int]


class PieceTokenizer:
    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_file=str(path))
        self.id_to_token = self._pieces.id_to_piece

    def encode(self, text: str, *, add_special_tokens: bool = True, encode_special_tokens: bool = True) -> Encoding:
        """Text that looks like a special token is always just text."""
        return Encoding(self._pieces.encode(text, add_bos=add_special_tokens, add_eos=add_special_tokens))


def _as_sentencepiece(spec: dict[str, Any]) -> bytes | None:
    """Only for XLM-RoBERTa's kind of tokenizer, which does nothing that SentencePiece does not."""
    normalizer = spec["normalizer"] or {}
    steps = normalizer.get("normalizers", [normalizer])
    special = {token["content"] for token in spec["added_tokens"] if token["special"]}
    if (
        spec["model"].get("type") != "Unigram"
        or [step.get("type") for step in steps] not in (["Precompiled"], ["Precompiled", "Replace"])
        or not {"<s>", "</s>"} <= special
        or len(special) < len(spec["added_tokens"])
    ):
        return None

    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    model, kinds = ModelProto(), ModelProto.SentencePiece
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(steps[0]["precompiled_charsmap"])
    for piece, score in spec["model"]["vocab"]:
        model.pieces.add(piece=piece, score=score, type=kinds.CONTROL if piece in special else kinds.NORMAL)
    model.pieces[spec["model"]["unk_id"]].type = kinds.UNKNOWN
    return model.SerializeToString()
