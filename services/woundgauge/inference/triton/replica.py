"""One Triton server, and whether it can be trusted with a request."""

import threading
import time

import grpc
import numpy as np
import structlog
from tritonclient.grpc import InferenceServerClient, InferInput
from tritonclient.utils import InferenceServerException

from woundgauge.arrays import Floats, Pixels
from woundgauge.inference.backend import blank_picture
from woundgauge.inference.bundle import Bundle
from woundgauge.inference.triton.names import INPUT, OUTPUT, input_sides, model_name
from woundgauge.network import NO_PROXY, QUICK_RECONNECT

ANSWER_SECONDS = 15  # a replica that takes longer over one batch counts as hung
_PING_SECONDS = 3
_CHECK_EVERY = 0.25
_PROVE_EVERY = 5  # how long a model's last answer stands for its health
OTHER_BUNDLE = "serves another bundle"

_OPTIONS = [*QUICK_RECONNECT, *NO_PROXY, ("grpc.max_receive_message_length", 2**28)]
_log = structlog.get_logger()


class ReplicaError(Exception):
    """Its text is ours. Triton's own holds tracebacks and paths, and goes nowhere."""


class Replica:
    """Watches the server from construction until `close`."""

    def __init__(
        self, bundle: Bundle, address: str, host: str, tls: grpc.ChannelCredentials | None
    ) -> None:
        self.address, self._bundle = address, bundle
        self.problem: str | None = "is not checked yet"
        self.on_gpu = False
        self.checked = threading.Event()
        self._answered: dict[str, float] = {}
        self._closed = threading.Event()
        options = [*_OPTIONS, ("grpc.ssl_target_name_override", host)]
        self._client = InferenceServerClient(address, creds=tls, channel_args=options)
        self._watcher = threading.Thread(target=self._watch, name="replica", daemon=True)
        self._watcher.start()

    def infer(self, model: str, pixels: Pixels, seconds: float) -> Floats:
        tensor = InferInput(INPUT, pixels.shape, "UINT8").set_data_from_numpy(pixels)
        try:
            result = self._client.infer(
                model_name(self._bundle, model), [tensor], client_timeout=seconds
            )
        except InferenceServerException as error:
            code = str(error.status()).removeprefix("StatusCode.")
            # The caller's own short deadline says nothing about the replica.
            if code != "DEADLINE_EXCEEDED" or seconds >= ANSWER_SECONDS:
                self._mark(f"failed {model} with {code}")
            raise ReplicaError(code) from None
        output = result.as_numpy(OUTPUT)
        if output is None or not output.size or len(output) != len(pixels):
            self._mark(f"gave no output for {model}")
            raise ReplicaError("no output")
        self._answered[model] = time.monotonic()
        return np.array(output)  # writable, as the embedded backend's is

    def close(self) -> None:
        """The channel closes with its last user, so running requests finish."""
        self._closed.set()

    def _watch(self) -> None:
        while True:
            try:
                self._check()
            except InferenceServerException:
                self._mark("cannot be reached")
            except ReplicaError:
                pass  # `infer` has marked it
            self.checked.set()
            if self._closed.wait(_CHECK_EVERY):
                return

    def _check(self) -> None:
        """Triton calls itself ready even with a dead Python stub, so each model must answer."""
        if not self._client.is_server_ready(client_timeout=_PING_SECONDS):
            return self._mark("is not ready")
        sides, doubted = input_sides(self._bundle), self.problem is not None
        if doubted:
            index = self._client.get_model_repository_index(client_timeout=_PING_SECONDS)
            served = {model.name for model in index.models}
            if not served >= {model_name(self._bundle, model) for model in sides}:
                return self._mark(OTHER_BUNDLE)
            outline = model_name(self._bundle, "outline")
            config = self._client.get_model_config(outline, client_timeout=_PING_SECONDS).config
            self.on_gpu = all(group.kind == group.KIND_GPU for group in config.instance_group)
        # The longest silent first: that is the broken one, if any is.
        for model in sorted(sides, key=lambda name: self._answered.get(name, 0)):
            if doubted or time.monotonic() > self._answered[model] + _PROVE_EVERY:
                self.infer(model, blank_picture(sides[model]), ANSWER_SECONDS)
        if doubted:
            self._mark(None)

    def _mark(self, problem: str | None) -> None:
        before, self.problem = self.problem, problem
        # Unconfigured, as in a client's process, structlog would write among the results.
        if problem != before and structlog.is_configured():
            log = _log.warning if problem else _log.info
            log("triton", replica=self.address, state=problem or "ready")
