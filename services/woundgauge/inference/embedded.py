"""Runs a bundle in this process, on ONNX Runtime."""

import os
import threading

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the device must not call home

import numpy as np
import onnxruntime

from woundgauge.arrays import Floats, Pixels
from woundgauge.inference.bundle import Bundle

# Small networks gain nothing from more, and concurrent calls use the other cores.
_THREADS = min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 4)
_PIXELS_AT_ONCE = 2**17


class EmbeddedBackend:
    name = "embedded"

    def __init__(self, bundle: Bundle, threads: int | None = None) -> None:
        self._bundle, self._threads = bundle, threads
        self._networks = {
            name: _Network(graph, threads)
            for name, graph in bundle.graphs.items()
            if not name.startswith("dfu")
        }
        self._stack: _Stack | None = None
        self._loading = threading.Lock()

    def run(self, model: str, pixels: Pixels) -> Floats:
        if model != "dfu":
            return self._networks[model](pixels)
        with self._loading:  # on first use, so that a device that only measures never pays for it
            self._stack = self._stack or _Stack(self._bundle, self._threads)
        return self._stack(pixels)


class _Network:
    def __init__(self, graph: bytes, threads: int | None) -> None:
        self._session = open_session(graph, threads)

    def __call__(self, pixels: Pixels) -> Floats:
        # A few small pictures at a time: they share each layer's weights while those are in the
        # cache, and memory does not grow with the batch.
        step = max(1, _PIXELS_AT_ONCE // pixels[0, ..., 0].size)
        parts = (pixels[start : start + step] for start in range(0, len(pixels), step))
        return np.concatenate([self._session.run(None, {"pixels": part})[0] for part in parts])


class _Stack:
    """The ulcer classifier, from pictures to the booster's raw probability (batch x 1)."""

    def __init__(self, bundle: Bundle, threads: int | None) -> None:
        import xgboost  # slow

        dfu, contents = bundle.manifest.dfu, bundle.contents
        assert dfu, "callers check that the bundle has a classifier"
        self._networks = [_Network(contents[cnn.file], threads) for cnn in (dfu.first, dfu.second)]
        self._booster = xgboost.Booster(model_file=bytearray(contents[dfu.booster.file]))
        self._booster.set_param({"nthread": 1})

    def __call__(self, pixels: Pixels) -> Floats:
        features = np.hstack([network(pixels) for network in self._networks])
        return np.asarray(self._booster.inplace_predict(features), np.float32).reshape(-1, 1)


def open_session(graph: bytes, threads: int | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or _THREADS
    # An idle session's threads would otherwise spin against the next one's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
