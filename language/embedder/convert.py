"""Turn a BERT-style sentence-transformers checkpoint into an int8 CTranslate2 model, without PyTorch."""

import json
import shutil
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that some checkpoints use)
import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file

from language.embedder.errors import EmbedderError

CHECKPOINT_FILES = [
    "config.json",
    "model.safetensors",
    "tokenizer.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
]
# RoBERTa numbers its positions from after the padding index.
FIRST_POSITION = {"bert": 0, "xlm-roberta": 2, "roberta": 2}


def convert(checkpoint: Path, target: Path, changes: Path | None = None) -> None:
    """`changes` is a fine-tuning of the checkpoint, to be merged into it."""
    if missing := [name for name in CHECKPOINT_FILES if not (checkpoint / name).is_file()]:
        raise EmbedderError(f"{checkpoint} is not a sentence-transformers model: it lacks {', '.join(missing)}.")
    config = json.loads((checkpoint / "config.json").read_bytes())
    if config["model_type"] not in FIRST_POSITION:
        raise EmbedderError(f"Jide runs BERT and RoBERTa embedders, not {config['model_type']}.")
    weights = {name: value.astype(np.float32) for name, value in load_file(checkpoint / "model.safetensors").items()}
    if changes:
        _merge(weights, load_file(changes))

    spec = specs.TransformerEncoderModelSpec(_encoder(weights, config))
    # Jide passes token ids, so the vocabulary only has to be of the right size.
    spec.register_vocabulary([str(number) for number in range(spec.get_vocabulary_size())])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    (target / "vocabulary.json").write_text('["0"]')  # loaded in full, it would take 20 MB for nothing

    shutil.copyfile(checkpoint / "tokenizer.json", target / "tokenizer.json")
    pooling = json.loads((checkpoint / "1_Pooling/config.json").read_bytes())
    window = json.loads((checkpoint / "sentence_bert_config.json").read_bytes())["max_seq_length"]
    shape = {"window": window, "first_token": pooling["pooling_mode_cls_token"], "dimensions": config["hidden_size"]}
    (target / "shape.json").write_text(json.dumps(shape))


def _merge(weights: dict[str, np.ndarray], changes: dict[str, np.ndarray]) -> None:
    """A matrix changes by the product of two thin ones, NAME.up and NAME.down; a vector is given anew."""
    for name in weights:
        if name in changes:
            weights[name] = changes[name].astype(np.float32)
        elif f"{name}.up" in changes:
            weights[name] += changes[f"{name}.up"].astype(np.float32) @ changes[f"{name}.down"].astype(np.float32)


def _encoder(weights: dict[str, np.ndarray], config: dict) -> specs.TransformerEncoderSpec:
    def linear(spec: specs.common_spec.LinearSpec, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: specs.common_spec.LayerNormSpec, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # A single sentence always has token type 0, so that row folds into the positions.
    positions = weights["embeddings.position_embeddings.weight"][FIRST_POSITION[config["model_type"]] :]
    encoder.position_encodings.encodings = positions + weights["embeddings.token_type_embeddings.weight"][0]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        prefix = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{prefix}.attention.self.{p}" for p in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{prefix}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{prefix}.attention.output")
        linear(layer.ffn.linear_0, f"{prefix}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{prefix}.output.dense")
        norm(layer.ffn.layer_norm, f"{prefix}.output")
    return encoder
