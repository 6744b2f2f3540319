"""The `model.py` of every model on Triton's Python backend.

It runs in Triton's own Python, without this package. The parameter `kind` says what it does.
"""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as triton

Compute = Callable[[Any], Any]


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        config = json.loads(args["model_config"])
        parameters = {key: value["string_value"] for key, value in config["parameters"].items()}
        self._inputs = [tensor["name"] for tensor in config["input"]]
        self._output = config["output"][0]["name"]
        self._compute: Compute = np.asarray  # "join" is done once its inputs are side by side
        if "file" in parameters:
            path = Path(args["model_repository"], args["model_version"], parameters["file"])
            content = path.read_bytes()
            if hashlib.sha256(content).hexdigest() != parameters["sha256"]:
                raise ValueError(f"{path} does not match its checksum.")
            self._compute = {"network": _network, "booster": _booster}[parameters["kind"]](content)

    def execute(self, requests: list[Any]) -> list[Any]:
        return [self._answer(request) for request in requests]

    def _answer(self, request: Any) -> Any:
        parts = [triton.get_input_tensor_by_name(request, name).as_numpy() for name in self._inputs]
        output = self._compute(parts[0] if len(parts) == 1 else np.hstack(parts))
        return triton.InferenceResponse([triton.Tensor(self._output, output.astype(np.float32))])


def _network(graph: bytes) -> Compute:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    cores = min(4, len(os.sched_getaffinity(0)))
    options.intra_op_num_threads = int(os.environ.get("WOUNDGAUGE_THREADS") or cores)
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    # One picture at a time, so that memory does not grow with Triton's batch.
    return lambda batch: np.concatenate([session.run(None, {"pixels": p[None]})[0] for p in batch])


def _booster(model: bytes) -> Compute:
    import xgboost

    booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(model))
    return lambda features: np.reshape(booster.inplace_predict(features), (-1, 1))
