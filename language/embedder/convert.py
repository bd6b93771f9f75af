"""Turn a BERT-style checkpoint into an int8 CTranslate2 model, without PyTorch."""

from pathlib import Path

import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file

from language.embedder.checkpoints import FIRST_POSITION, Checkpoint

WORDS = "embeddings.word_embeddings.weight"


def convert(
    checkpoint: Checkpoint, target: Path, changes: Path | None = None, tokens: np.ndarray | None = None
) -> None:
    """`changes` is a tuning to merge in, and layers past its last are left out. `tokens` are the only ones to keep."""
    config, tuning = checkpoint.config(), load_file(changes) if changes else {}
    if tuning:
        config["num_hidden_layers"] = len({name.split(".")[2] for name in tuning if name.startswith("encoder.layer.")})
    weights = checkpoint.weights(config["num_hidden_layers"])
    _merge(weights, tuning)
    if tokens is not None:
        weights[WORDS] = weights[WORDS][tokens]

    spec = specs.TransformerEncoderModelSpec(_encoder(weights, config))
    # Jide passes token ids, so the vocabulary only has to be of the right size.
    spec.register_vocabulary([str(number) for number in range(spec.get_vocabulary_size())])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    (target / "vocabulary.json").write_text('["0"]')  # loaded in full, it would take 20 MB for nothing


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
    encoder.embeddings[0].weight = weights[WORDS]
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
