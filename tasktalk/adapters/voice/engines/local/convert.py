"""Turns OpenAI's published Whisper weights into an int8 CTranslate2 model, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

from tasktalk.adapters.voice.engines.local.weights import Array, in_8_bits

SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
TIMESTAMP_STEP_SECS = 0.02


def convert_whisper(sources: dict[str, Path], folder: Path) -> None:
    shape = json.loads(sources["config.json"].read_bytes())
    generation = json.loads(sources["generation_config.json"].read_bytes())
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    weights = _Weights(sources["model.safetensors"])
    weights.fill_encoder(spec.encoder)
    weights.fill_decoder(spec.decoder)
    spec.register_vocabulary(_vocabulary(sources["tokenizer.json"], shape["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize()
    spec.save(str(folder))
    shutil.copyfile(sources["tokenizer.json"], folder / "tokenizer.json")


def _vocabulary(tokenizer_file: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(tokenizer_file)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    timestamps = (f"<|{step * TIMESTAMP_STEP_SECS:.2f}|>" for step in range(size - len(tokens)))
    return [*tokens, *timestamps]


class _Weights:
    """Hands the checkpoint's tensors to the layers of a spec, which have no static types.

    Each is quantised as it is read: all at once, those of Whisper small would take 2 GB.
    """

    def __init__(self, file: Path) -> None:
        self._file = file

    def fill_encoder(self, encoder: Any) -> None:
        self._linear(encoder.conv1, "encoder.conv1")
        self._linear(encoder.conv2, "encoder.conv2")
        self._stack(encoder, "encoder")

    def fill_decoder(self, decoder: Any) -> None:
        _set_weight(
            self._read("decoder.embed_tokens.weight"), decoder.embeddings, decoder.projection
        )
        self._stack(decoder, "decoder")
        for index, layer in enumerate(decoder.layer):
            name = f"decoder.layers.{index}.encoder_attn"
            self._attention(layer.attention, name, fused=("q", "kv"))

    def _stack(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self._read(f"{name}.embed_positions.weight")
        self._norm(stack.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(stack.layer):
            prefix = f"{name}.layers.{index}"
            self._attention(layer.self_attention, f"{prefix}.self_attn", fused=("qkv",))
            self._norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self._linear(layer.ffn.linear_0, f"{prefix}.fc1")
            self._linear(layer.ffn.linear_1, f"{prefix}.fc2")

    def _attention(self, attention: Any, name: str, fused: tuple[str, ...]) -> None:
        """CTranslate2 stacks the projections that share an input into one matrix."""
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        *inputs, output = attention.linear
        for linear, letters in zip(inputs, fused, strict=True):
            self._linear(linear, *(f"{name}.{letter}_proj" for letter in letters))
        self._linear(output, f"{name}.out_proj")

    def _linear(self, linear: Any, *names: str) -> None:
        weights = [self._read(f"{name}.weight") for name in names]
        no_bias = np.zeros(len(weights[0]), np.float32)  # The keys' projection has none.
        biases = [no_bias if "k_proj" in name else self._read(f"{name}.bias") for name in names]
        _set_weight(np.concatenate(weights), linear)
        linear.bias = np.concatenate(biases)

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _read(self, name: str) -> Array:
        # Opened for each, since the pages of an open file stay in memory.
        with safe_open(self._file, "numpy") as tensors:
            return np.asarray(tensors.get_tensor(f"model.{name}"), np.float32)


def _set_weight(weight: Array, *layers: Any) -> None:
    matrix, steps = in_8_bits(weight.reshape(len(weight), -1))
    for layer in layers:
        layer.weight, layer.weight_scale = matrix.reshape(weight.shape), 1 / steps
