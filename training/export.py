"""Write the trained network as the int8 ONNX model that the package ships, and read it back."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor

from tasktalk.router.brains.embedded.features import FLAG_COUNT
from training.network import Network


def export(network: Network, tokenizer: Tokenizer, work: Path, output: Path) -> None:
    exact = work / "float.onnx"
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 9, dtype=torch.long), torch.zeros(1, 9, FLAG_COUNT)),
        exact,
        input_names=["pieces", "flags"],
        output_names=["scores"],
        dynamic_axes={name: {1: "length"} for name in ("pieces", "flags", "scores")},
        opset_version=17,
        # The newer exporter writes source paths into the file.
        dynamo=False,
    )
    output.mkdir(parents=True, exist_ok=True)
    quantize_dynamic(
        exact,
        output / "model.onnx",
        op_types_to_quantize=["MatMul"],
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Full-range weights overflow on x86 processors without VNNI.
        reduce_range=True,
    )
    tokenizer.save(str(output / "tokenizer.json"), pretty=False)


def read_weights(model: Path) -> dict[str, Tensor]:
    """An exported model's trained weights by the network's names for them, as they were rounded."""
    graph = onnx.load(model).graph
    stored = {one.name: torch.tensor(to_array(one)) for one in graph.initializer}
    weights = {name: one for name, one in stored.items() if name.endswith((".weight", ".bias"))}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            # A node is named as "/layers.0/widen/MatMul_quant", and its weight has no useful name.
            module, rounded = ".".join(node.name.split("/")[1:-1]), node.input[1]
            scales = stored[rounded.replace("_quantized", "_scale")]
            weights[f"{module}.weight"] = (stored[rounded] * scales).T
    return weights
