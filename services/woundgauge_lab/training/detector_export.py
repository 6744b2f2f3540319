"""What exporting Mask R-CNN needs beyond the other networks."""

import numpy as np
import onnx
from onnx import TensorProto, helper

from woundgauge.arrays import Floats
from woundgauge.quantification.scores import sigmoid


def is_detector(graph: onnx.GraphProto) -> bool:
    return any(node.op_type == "RoiAlign" for node in graph.node)


def loop_over_the_batch(graph: onnx.GraphProto) -> None:
    """A detector's trace holds for one picture only, and Triton sends several."""
    (pixels,), (output,) = graph.input, graph.output
    renamed = {pixels.name: "one.pixels", output.name: "one.output"}
    for node in graph.node:
        for names in (node.input, node.output):
            names[:] = [renamed.get(name, name) for name in names]
    body = helper.make_graph(
        [
            helper.make_node("Constant", [], ["one.axis"], value_ints=[0]),
            helper.make_node("Unsqueeze", ["picture", "one.axis"], ["one.pixels"]),
            *graph.node,
            helper.make_node("Squeeze", ["one.output", "one.axis"], ["logits"]),
        ],
        "one picture",
        [helper.make_tensor_value_info("picture", TensorProto.UINT8, _one_of(pixels))],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, _one_of(output))],
        graph.initializer,
    )
    scan = helper.make_node("Scan", [pixels.name], [output.name], body=body, num_scan_inputs=1)
    graph.CopyFrom(helper.make_graph([scan], graph.name, [pixels], [output]))


def typical_difference(found: Floats, expected: Floats) -> float:
    """The share of a picture's score that differs, in the median picture.

    Rounding can swap two boxes that nearly tie, so the largest difference says nothing.
    """
    first, second = sigmoid(found), sigmoid(expected)
    return float(np.median(np.abs(first - second).sum((1, 2, 3)) / second.sum((1, 2, 3))))


def _one_of(batch: onnx.ValueInfoProto) -> list[int]:
    return [axis.dim_value for axis in batch.type.tensor_type.shape.dim[1:]]
