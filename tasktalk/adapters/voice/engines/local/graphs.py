"""Builds Whisper's encoder and decoder for onnxruntime, from its weights.

CTranslate2 can run the same weights, but is slower. These graphs also let the caller keep the keys
and values of silence, check many guessed tokens in one step, and stop a run at once.
"""

from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tasktalk.adapters.voice.engines.local.weights import Array, Weights

HEAD_SIZE = 64
_RUNTIMES_OWN = ("MatMulIntegerToFloat", "FusedMatMul")


def layer_count(weights: Weights, stack: str) -> int:
    return next(n for n in count() if f"{stack}/layer_{n}/ffn/linear_0/weight" not in weights)


def encoder(weights: Weights) -> bytes:
    """From a spectrogram to its states, then each decoder layer's keys and values of them."""
    graph = _Graph(weights)
    x = graph.input("features")
    for name, stride in (("encoder/conv1", 1), ("encoder/conv2", 2)):
        parts = weights.floats(f"{name}/weight"), weights.floats(f"{name}/bias")
        x = graph.op("Gelu", graph.op("Conv", x, *parts, pads=[1, 1], strides=[stride]))
    x = graph.op("Transpose", graph.op("Squeeze", x, [0]))
    x = graph.op("Add", x, graph.input("positions"))
    for n in range(layer_count(weights, "encoder")):
        name = f"encoder/layer_{n}/self_attention"
        queries, keys, values = graph.project(x, name)
        x = graph.attend(x, name, queries, keys, values, output="linear_1")
        x = graph.feed_forward(x, f"encoder/layer_{n}/ffn")
    outputs = [states := graph.norm(x, "encoder")]
    for n in range(layer_count(weights, "decoder")):
        both = graph.linear(states, f"decoder/layer_{n}/attention/linear_1")
        outputs += graph.heads(both, 2)
    return graph.model(outputs)


def decoder(weights: Weights) -> bytes:
    """From tokens to the logits of some `rows`, then each layer's keys and values."""
    graph = _Graph(weights)
    tokens, mask, kept = graph.input("tokens", TensorProto.INT64), graph.input("mask"), []
    x = graph.op("Add", graph.embed(tokens, "decoder/embeddings"), graph.input("positions"))
    for n in range(layer_count(weights, "decoder")):
        name = f"decoder/layer_{n}/self_attention"
        queries, *new = graph.project(x, name)
        for past, more in zip((f"past_{2 * n}", f"past_{2 * n + 1}"), new, strict=True):
            kept.append(graph.op("Concat", graph.input(past), more, axis=1))
        x = graph.attend(x, name, queries, kept[-2], kept[-1], output="linear_1", mask=mask)
        name = f"decoder/layer_{n}/attention"
        [queries] = graph.heads(graph.linear(graph.norm(x, name), f"{name}/linear_0"), 1)
        keys, values = graph.input(f"sound_{2 * n}"), graph.input(f"sound_{2 * n + 1}")
        x = graph.attend(x, name, queries, keys, values, output="linear_2")
        x = graph.feed_forward(x, f"decoder/layer_{n}/ffn")
    x = graph.op("Gather", x, graph.input("rows", TensorProto.INT64))
    return graph.model([graph.linear(graph.norm(x, "decoder"), "decoder/projection"), *kept])


class _Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._width = len(weights["decoder/layer_norm/gamma"])
        self._graph = helper.make_graph([], "whisper", [], [])
        self._names = map(str, count())

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def op(self, kind: str, *inputs: str | Array | list[int], **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        domain = "com.microsoft" if kind in _RUNTIMES_OWN else ""
        node = helper.make_node(kind, names, [next(self._names)], domain=domain, **attributes)
        self._graph.node.append(node)
        return str(node.output[0])

    def embed(self, tokens: str, name: str) -> str:
        matrix, steps = self._weights.quantised(f"{name}/weight")
        rows = self.op("Cast", self.op("Gather", matrix, tokens), to=TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Gather", steps[:, None], tokens))

    def linear(self, x: str, name: str) -> str:
        """In 8 bits. Each row of `x` has a scale of its own, as a few values are far the largest.

        Zero is always the byte 128. With a higher one, processors without VNNI would overflow.
        """
        matrix, steps = self._weights.quantised(f"{name}/weight")
        peaks = self.op("ReduceMax", self.op("Abs", x), [1])
        step, origin = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        small = self.op("QuantizeLinear", self.op("Div", x, peaks), step, origin)
        product = self.op("MatMulIntegerToFloat", small, matrix.T, step, steps, origin)
        y, bias = self.op("Mul", product, peaks), f"{name}/bias"
        return self.op("Add", y, self._weights.floats(bias)) if bias in self._weights else y

    def norm(self, x: str, name: str) -> str:
        parts = (self._weights.floats(f"{name}/layer_norm/{one}") for one in ("gamma", "beta"))
        return self.op("LayerNormalization", x, *parts)

    def heads(self, x: str, parts: int) -> list[str]:
        """Splits stacked projections, each into an array of heads by time."""
        shaped = self.op("Reshape", x, [0, parts, self._width // HEAD_SIZE, HEAD_SIZE])
        by_part = self.op("Transpose", shaped, perm=[1, 2, 0, 3])
        return [self.op("Gather", by_part, np.array(part)) for part in range(parts)]

    def project(self, x: str, name: str) -> list[str]:
        """Gives queries, keys and values."""
        return self.heads(self.linear(self.norm(x, name), f"{name}/linear_0"), 3)

    def attend(
        self, x: str, name: str, queries: str, keys: str, values: str, output: str, mask: str = ""
    ) -> str:
        scores = self.op("FusedMatMul", queries, keys, transB=1, alpha=HEAD_SIZE**-0.5)
        shares = self.op("Softmax", self.op("Add", scores, mask) if mask else scores)
        by_time = self.op("Transpose", self.op("MatMul", shares, values), perm=[1, 0, 2])
        joined = self.op("Reshape", by_time, [0, self._width])
        return self.op("Add", x, self.linear(joined, f"{name}/{output}"))

    def feed_forward(self, x: str, name: str) -> str:
        hidden = self.op("Gelu", self.linear(self.norm(x, name), f"{name}/linear_0"))
        return self.op("Add", x, self.linear(hidden, f"{name}/linear_1"))

    def model(self, outputs: list[str]) -> bytes:
        for name in outputs:
            self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(self._graph, opset_imports=versions, ir_version=9)
        return bytes(model.SerializeToString())

    def _constant(self, values: Array | list[int]) -> str:
        array = np.array(values, np.int64) if isinstance(values, list) else values
        self._graph.initializer.append(numpy_helper.from_array(array, name := next(self._names)))
        return name
