"""Runs a bundle in this process, on ONNX Runtime."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the device must not call home

import numpy as np
import onnxruntime

from woundgauge.arrays import Floats, Pixels
from woundgauge.inference.bundle import Bundle

# Small networks gain nothing from more, and concurrent calls use the other cores.
_THREADS = min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 4)


class EmbeddedBackend:
    name = "embedded"

    def __init__(self, bundle: Bundle, threads: int | None = None) -> None:
        self._sessions = {
            name: open_session(bundle.contents[network.file], threads)
            for name, network in bundle.manifest.networks.items()
        }

    def run(self, model: str, pixels: Pixels) -> Floats:
        # One picture at a time: it stays in the cache, and memory does not grow with the batch.
        session = self._sessions[model]
        return np.concatenate([session.run(None, {"pixels": one[None]})[0] for one in pixels])


def open_session(graph: bytes, threads: int | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or _THREADS
    # An idle session's threads would otherwise spin against the next one's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
