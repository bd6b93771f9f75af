"""A pretrained encoder in PyTorch, with low-rank changes (LoRA)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from language.embedder.checkpoints import FIRST_POSITION, Checkpoint

DROPOUT = 0.06
_MATRICES = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class Encoder(nn.Module):
    def __init__(self, checkpoint: Checkpoint, *, layers: int, rank: int, outputs: int = 0) -> None:
        """With `outputs`, linear heads of that width read each token's state."""
        super().__init__()
        self.config = checkpoint.config() | {"num_hidden_layers": layers}
        self.frozen = {name: torch.from_numpy(value).bfloat16() for name, value in checkpoint.weights(layers).items()}
        self.heads = nn.Linear(self.config["hidden_size"], outputs) if outputs else nn.Identity()
        # Named as `language.embedder.convert` merges them.
        self.changes: dict[str, nn.Parameter] = {}
        for name, value in self.frozen.items():
            if name.removesuffix(".weight").endswith(_MATRICES) and name.startswith("encoder"):
                self.changes[f"{name}.up"] = nn.Parameter(torch.zeros(len(value), rank))
                self.changes[f"{name}.down"] = nn.Parameter(torch.randn(rank, value.shape[1]) / value.shape[1] ** 0.5)
            elif value.dim() == 1:
                self.changes[name] = nn.Parameter(value.float())
        self.tuned = nn.ParameterList(self.changes.values())

    def forward(self, ids: Tensor, real: Tensor) -> Tensor:
        """`real` is false where a row is padded."""
        first = FIRST_POSITION[self.config["model_type"]]
        states = (
            self.frozen["embeddings.word_embeddings.weight"][ids].float()
            + self.frozen["embeddings.position_embeddings.weight"][first : first + ids.shape[1]]
            + self.frozen["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._drop(self._norm("embeddings", states))
        for layer in range(self.config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{layer}", states, real[:, None, None, :])
        return self.heads(self._drop(states))

    def weights(self) -> dict[str, Tensor]:
        tensors = self.changes | {f"heads.{name}": value for name, value in self.heads.named_parameters()}
        return {name: value.detach().half() for name, value in tensors.items()}

    def _layer(self, name: str, states: Tensor, real: Tensor) -> Tensor:
        narrow = states.bfloat16()
        query, key, value = (
            self._linear(f"{name}.{matrix}", narrow)
            .unflatten(-1, (self.config["num_attention_heads"], -1))
            .transpose(1, 2)
            .float()
            for matrix in _MATRICES[:3]
        )
        attended = functional.scaled_dot_product_attention(query, key, value, real).transpose(1, 2).flatten(2)
        added = self._linear(f"{name}.attention.output.dense", attended.bfloat16())
        states = self._norm(f"{name}.attention.output", states + self._drop(added))
        wide = functional.gelu(self._linear(f"{name}.intermediate.dense", states.bfloat16()))
        return self._norm(f"{name}.output", states + self._drop(self._linear(f"{name}.output.dense", wide)))

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        up, down, bias = (self.changes[f"{name}.{part}"].bfloat16() for part in ("weight.up", "weight.down", "bias"))
        change = functional.linear(functional.linear(inputs, down), up)
        return functional.linear(inputs, self.frozen[f"{name}.weight"], bias) + change

    def _norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = self.changes[f"{name}.LayerNorm.weight"], self.changes[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, states.shape[-1:], weight, bias, self.config["layer_norm_eps"])

    def _drop(self, states: Tensor) -> Tensor:
        """Each step drops the same features from all of a row's tokens, which takes far fewer random numbers."""
        if not self.training:
            return states
        kept = torch.rand(len(states), 1, states.shape[-1]) >= DROPOUT
        return states * (kept / (1 - DROPOUT)).to(states.dtype)
