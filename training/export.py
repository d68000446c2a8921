"""Write the trained network as the int8 ONNX model that the package ships."""

from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from training.network import Network


def export(network: Network, tokenizer: Tokenizer, work: Path, output: Path) -> None:
    exact = work / "float.onnx"
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 9, dtype=torch.long), torch.zeros(1, 1, dtype=torch.long)),
        exact,
        input_names=["pieces", "question"],
        output_names=["scores"],
        dynamic_axes={"pieces": {1: "length"}, "scores": {1: "length"}},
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
