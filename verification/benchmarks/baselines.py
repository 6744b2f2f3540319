"""The papers' baseline: a U-Net with ResNet-34 at 512 x 512, which finds only the outline."""

import io
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
import segmentation_models_pytorch as smp
import torch
from PIL import Image
from speed import Call

from woundgauge.arrays import Floats
from woundgauge.inference.embedded import open_session

Network = Callable[[Floats], Floats]
_SIDE = 512


def unet() -> bytes:
    graph = io.BytesIO()
    network = smp.Unet("resnet34", encoder_weights=None).eval()  # weights do not change its time
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, 3, _SIDE, _SIDE),)
        torch.onnx.export(network, example, graph, input_names=["x"], dynamo=False)  # type: ignore[arg-type]
    return graph.getvalue()


def plain(graph: bytes) -> Call:
    """Pillow's full decode, ONNX Runtime in FP32, and the mask scaled back."""
    network = _on_onnx_runtime(graph)

    def call(photo: bytes) -> Image.Image:
        picture = Image.open(io.BytesIO(photo))
        small = np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR), np.float32)
        logits = network((small / 255).transpose(2, 0, 1)[None])
        mask = Image.fromarray((logits[0, 0] > 0).astype(np.uint8))
        return mask.resize(picture.size, Image.Resampling.NEAREST)

    return call


def tuned(graph: bytes) -> dict[str, Call]:
    """With scaled decoding, on each runtime and precision. Nobody checks what INT8 loses."""
    quantised = _quantised(graph)
    networks = {
        "ONNX Runtime FP32": _on_onnx_runtime(graph),
        "ONNX Runtime INT8": _on_onnx_runtime(quantised),
        "OpenVINO bf16": _on_openvino(graph),
        "OpenVINO INT8": _on_openvino(quantised),
    }
    return {name: _with_scaled_decoding(network) for name, network in networks.items()}


def _with_scaled_decoding(network: Network) -> Call:
    def call(photo: bytes) -> object:
        picture = Image.open(io.BytesIO(photo))
        size, picture.decodermaxblock = picture.size, len(photo)
        picture.draft(None, (_SIDE, _SIDE))
        logits = network(cv2.dnn.blobFromImage(np.asarray(picture), 1 / 255, (_SIDE, _SIDE)))
        return cv2.resize((logits[0, 0] > 0).view(np.uint8), size, interpolation=cv2.INTER_NEAREST)

    return call


def _on_onnx_runtime(graph: bytes) -> Network:
    session = open_session(graph, threads=2)
    return lambda pixels: session.run(None, {"x": pixels})[0]


def _on_openvino(graph: bytes) -> Network:
    """By default it computes in bf16 where the processor has it, and in FP32 elsewhere."""
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # or importing calls home
    import openvino

    core = openvino.Core()
    model = core.compile_model(core.read_model(graph), "CPU", {"PERFORMANCE_HINT": "LATENCY"})
    return lambda pixels: model(pixels)[0]


def _quantised(graph: bytes) -> bytes:
    from onnxruntime import quantization  # after `embedded`, which turns its telemetry off

    class Noise(quantization.CalibrationDataReader):  # type: ignore[misc]
        def __init__(self) -> None:
            self._left = [{"x": torch.rand(1, 3, _SIDE, _SIDE).numpy()}]

        def get_next(self) -> Any:
            return self._left.pop() if self._left else None

    with tempfile.TemporaryDirectory() as folder:
        prepared, path = Path(folder, "prepared.onnx"), Path(folder, "int8.onnx")
        quantization.quant_pre_process(
            onnx.load_from_string(graph), prepared, skip_symbolic_shape=True
        )
        quantization.quantize_static(
            prepared, path, Noise(), activation_type=quantization.QuantType.QUInt8, per_channel=True
        )
        return path.read_bytes()
