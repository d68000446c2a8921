"""Reads the weights of a CTranslate2 model, which is how a converted Whisper is kept."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tasktalk.errors import Unavailable

_TYPES = ("float32", "int8", "int16", "int32", "float16")
_VERSIONS = (5, 6)

Array = NDArray[Any]


class Weights:
    """Mapped from the file, so that only what is used takes memory."""

    def __init__(self, file: Path) -> None:
        self._arrays: dict[str, Array] = {}
        whole = np.memmap(file, mode="r")
        with file.open("rb") as stream:
            if _number(stream, "I") not in _VERSIONS or _text(stream) != "WhisperSpec":
                raise Unavailable("the Whisper model is not one that CTranslate2 3 or 4 wrote")
            _number(stream, "I")  # the revision
            for _ in range(_number(stream, "I")):
                name = _text(stream)
                shape = [_number(stream, "I") for _ in range(_number(stream, "B"))]
                kind, size = _number(stream, "B"), _number(stream, "I")
                data = whole[stream.tell() : stream.seek(size, 1)]
                self._arrays[name] = _typed(data, kind).reshape(shape)
            for _ in range(_number(stream, "I")):
                alias, name = _text(stream), _text(stream)
                for ending in ("", "_scale"):
                    if name + ending in self._arrays:
                        self._arrays[alias + ending] = self._arrays[name + ending]

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def floats(self, name: str) -> Array:
        """A copy, with any quantisation undone."""
        found = self._arrays[name].astype(np.float32)
        if (scale := self._arrays.get(f"{name}_scale")) is None:
            return np.asarray(found)
        return np.asarray(found / scale.reshape(-1, *[1] * (found.ndim - 1)), np.float32)

    def quantised(self, name: str) -> tuple[Array, Array]:
        """A matrix as int8, and what each of its rows is to be multiplied by."""
        if self._arrays[name].dtype == np.int8:
            return self._arrays[name], 1 / self.floats(f"{name}_scale")
        return in_8_bits(self.floats(name))


def in_8_bits(matrix: Array) -> tuple[Array, Array]:
    """Gives it as int8, and what each of its rows is to be multiplied by."""
    steps = np.abs(matrix).max(axis=1).clip(min=1e-9) / 127
    return np.round(matrix / steps[:, None]).astype(np.int8), steps


def _typed(data: Array, kind: int) -> Array:
    if kind < len(_TYPES):
        return data.view(_TYPES[kind])
    return (data.view(np.uint16).astype(np.uint32) << 16).view(np.float32)  # bfloat16


def _number(stream: BinaryIO, form: str) -> int:
    return int(struct.unpack(f"<{form}", stream.read(struct.calcsize(form)))[0])


def _text(stream: BinaryIO) -> str:
    return stream.read(_number(stream, "H")).decode().rstrip("\0")
