"""Writes a network as ONNX, and checks the file against PyTorch."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from woundgauge.arrays import Pixels
from woundgauge.errors import BundleError
from woundgauge.inference.bundle import sha256
from woundgauge.inference.embedded import open_session
from woundgauge.inference.manifest import Network
from woundgauge_lab.training.detector_export import (
    is_detector,
    loop_over_the_batch,
    typical_difference,
)

_OPSET, _IR_VERSION = 17, 8  # Triton's ONNX Runtime lags the latest release
_TOLERANCE = 0.02  # of the outputs' range; half-precision storage moves them by far less


def export_network(
    network: nn.Module, samples: Pixels, path: Path, surfaces: Sequence[str] = ()
) -> Network:
    """`samples` is a batch of real inputs."""
    file, inputs = io.BytesIO(), torch.as_tensor(samples)
    with warnings.catch_warnings(action="ignore"):  # tracing warns of shapes that we mean to fix
        torch.onnx.export(
            network.eval(),
            (inputs[:1],),
            file,  # type: ignore[arg-type]
            input_names=["pixels"],
            output_names=["output"],
            dynamic_axes={"pixels": {0: "batch"}, "output": {0: "batch"}},
            opset_version=_OPSET,
            dynamo=False,  # the newer exporter writes this machine's paths into the file
        )
    with torch.no_grad():
        expected = network(inputs).numpy()
    model = onnx.load_from_string(file.getvalue())
    model.ir_version = _IR_VERSION
    shape = ["batch", *expected.shape[1:]]
    model.graph.output[0].CopyFrom(
        helper.make_tensor_value_info("output", onnx.TensorProto.FLOAT, shape)
    )
    _store_in_half_precision(model.graph)
    if detector := is_detector(model.graph):
        loop_over_the_batch(model.graph)
    graph = model.SerializeToString()
    found = open_session(graph).run(None, {"pixels": samples})[0]
    error = np.abs(found - expected).max() / max(1, np.ptp(expected))
    if detector:
        error = typical_difference(found, expected)
    if not error <= _TOLERANCE:
        raise BundleError("EXPORT_DIFFERS", f"{path.name} differs from PyTorch by {error:.1%}.")
    path.write_bytes(graph)
    return Network(
        file=path.name, sha256=sha256(graph), input_side=samples.shape[1], surfaces=tuple(surfaces)
    )


def _store_in_half_precision(graph: onnx.GraphProto) -> None:
    """Halves the file. The runtime widens the weights as it loads, and computes in FP32."""
    for tensor in graph.initializer:
        weights = numpy_helper.to_array(tensor)
        if weights.dtype == np.float32 and weights.size > 4096:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
