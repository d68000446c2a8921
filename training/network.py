"""The encoder's bottom layers, with one output row of scores for each piece."""

import math

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tasktalk.router.brains.embedded.features import FLAG_COUNT
from tasktalk.router.brains.embedded.tagger import LANGUAGE_COLUMNS
from training.pieces import ENCODER

_WIDTH, _HEADS, _POSITIONS, _EPSILON = 384, 12, 128, 1e-12


class Layer(nn.Module):
    """A BERT layer without dropout, which on a CPU costs more than it gives on fresh data."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.merge = nn.Linear(_WIDTH, _WIDTH)
        self.attention_norm = nn.LayerNorm(_WIDTH, _EPSILON)
        self.widen = nn.Linear(_WIDTH, 4 * _WIDTH)
        self.narrow = nn.Linear(4 * _WIDTH, _WIDTH)
        self.output_norm = nn.LayerNorm(_WIDTH, _EPSILON)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        projected = self.project(states).reshape(states.shape[0], -1, 3, _HEADS, _WIDTH // _HEADS)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind(0)
        # Written out, because PyTorch's fused attention is slow to train in bfloat16 on a CPU.
        likeness = (query / math.sqrt(_WIDTH // _HEADS)) @ key.transpose(2, 3)
        attended = (likeness if mask is None else likeness + mask).softmax(-1) @ value
        states = self.attention_norm(states + self.merge(attended.transpose(1, 2).flatten(2)))
        return self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))

    def load_pretrained(self, weights: dict[str, Tensor], prefix: str) -> None:
        sources = {
            "project": [f"attention.self.{name}" for name in ("query", "key", "value")],
            "merge": ["attention.output.dense"],
            "attention_norm": ["attention.output.LayerNorm"],
            "widen": ["intermediate.dense"],
            "narrow": ["output.dense"],
            "output_norm": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{ours}.{kind}": torch.cat([weights[f"{prefix}.{name}.{kind}"] for name in theirs])
                for ours, theirs in sources.items()
                for kind in ("weight", "bias")
            }
        )


class Network(nn.Module):
    def __init__(self, piece_ids: list[int], depth: int) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(ENCODER, "model.safetensors"))
        # Frozen, so that words seen in training stay near those that were not. Left out of
        # checkpoints, so that a later run may choose other pieces.
        pieces = weights["embeddings.word_embeddings.weight"][piece_ids]
        # Rounded to int8 here, with a scale for each piece: ONNX's single scale costs accuracy.
        scales = pieces.abs().amax(dim=1, keepdim=True) / 127
        self.register_buffer("embeddings", (pieces / scales).round().char(), persistent=False)
        self.register_buffer("scales", scales, persistent=False)
        positions = weights["embeddings.position_embeddings.weight"][:_POSITIONS]
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Embedding.from_pretrained(positions + segment, freeze=False)
        self.flags = nn.Linear(FLAG_COUNT, _WIDTH, bias=False)
        nn.init.normal_(self.flags.weight, std=0.005)
        self.norm = nn.LayerNorm(_WIDTH, _EPSILON)
        self.norm.load_state_dict(
            {kind: weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")}
        )
        self.layers = nn.ModuleList(Layer() for _ in range(depth))
        for number, layer in enumerate(self.layers):
            layer.load_pretrained(weights, f"encoder.layer.{number}")
        self.head = nn.Linear(_WIDTH, LANGUAGE_COLUMNS.stop)

    def forward(
        self,
        pieces: Tensor,
        flags: Tensor,
        positions: Tensor | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        """`positions` and `mask` are for rows that hold several sentences."""
        if positions is None:
            positions = torch.arange(pieces.shape[1])
        states = self.embeddings[pieces].float() * self.scales[pieces]
        states = self.norm(states + self.positions(positions) + self.flags(flags))
        for layer in self.layers:
            states = layer(states, mask)
        return self.head(functional.dropout(states, 0.1, self.training))
