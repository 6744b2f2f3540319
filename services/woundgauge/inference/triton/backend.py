"""Runs a bundle's models on Triton replicas, in turn. It never runs one itself."""

import itertools
import socket
import threading
import time
from contextlib import suppress

import numpy as np

from woundgauge.arrays import Floats, Pixels
from woundgauge.errors import BundleError, DeadlineError, InvalidInputError, UnavailableError
from woundgauge.inference.backend import DEADLINE
from woundgauge.inference.bundle import Bundle
from woundgauge.inference.triton.names import MAX_BATCH, input_sides
from woundgauge.inference.triton.replica import ANSWER_SECONDS, OTHER_BUNDLE, Replica, ReplicaError
from woundgauge.network import channel_credentials, is_loopback, join_address, split_address
from woundgauge.settings import Settings

_RESOLVE_EVERY = 1
_SHORTEST_DEADLINE = 0.5  # very short ones can crash Triton before 24.12


class TritonBackend:
    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        """A Triton that is away is waited for; one with another bundle is refused."""
        self._bundle = bundle
        self._targets = [split_address(each) for each in (settings.triton or "").split(",")]
        files = settings.triton_ca, settings.triton_cert, settings.triton_key
        self._tls = channel_credentials(*files) if any(files) else None
        local = all(is_loopback(host) for host, _ in self._targets)
        if not (local or self._tls or settings.triton_plaintext):
            raise InvalidInputError(
                "EXPOSURE_UNSAFE",
                "Pictures would cross the network to Triton unencrypted. Set WOUNDGAUGE_TRITON_CA "
                "for TLS, or WOUNDGAUGE_TRITON_PLAINTEXT=true if that network is protected.",
            )
        self._replicas: dict[str, Replica] = {}
        self._found: dict[tuple[str, int], list[str]] = {}
        # By model, or two replicas would each get the same one of a photo's two requests.
        self._turns = {model: itertools.count() for model in input_sides(bundle)}
        self._closed = threading.Event()
        self._resolve()
        self._check_bundle()
        threading.Thread(target=self._keep_resolving, name="resolver", daemon=True).start()

    @property
    def name(self) -> str:
        on_gpu = {replica.on_gpu for replica in self._ready()} == {True}
        return "triton-gpu" if on_gpu else "triton"

    def run(self, model: str, pixels: Pixels) -> Floats:
        starts = range(0, len(pixels), MAX_BATCH)
        return np.concatenate([self._run(model, pixels[i : i + MAX_BATCH]) for i in starts])

    def ready_replicas(self) -> int:
        return len(self._ready())

    def close(self) -> None:
        self._closed.set()
        for replica in self._replicas.values():
            replica.close()

    def _run(self, model: str, pixels: Pixels) -> Floats:
        """Inference changes nothing, so a failed one is tried on the next replica."""
        ready, deadline = self._ready(), DEADLINE.get() or float("inf")
        first = next(self._turns[model]) % max(1, len(ready))
        for replica in ready[first:] + ready[:first]:
            seconds = min(max(deadline - time.monotonic(), _SHORTEST_DEADLINE), ANSWER_SECONDS)
            with suppress(ReplicaError):
                return replica.infer(model, pixels, seconds)
            if time.monotonic() >= deadline:
                raise DeadlineError("DEADLINE_EXCEEDED", "Triton did not answer in time.")
        if any(replica.problem == OTHER_BUNDLE for replica in self._replicas.values()):
            raise UnavailableError("BUNDLE_MISMATCH", "Triton serves another bundle than this one.")
        raise UnavailableError("BACKEND_UNAVAILABLE", "No Triton replica is answering. Try again.")

    def _ready(self) -> list[Replica]:
        return [replica for replica in self._replicas.values() if not replica.problem]

    def _check_bundle(self) -> None:
        for replica in self._replicas.values():
            replica.checked.wait()
        others = [r.address for r in self._replicas.values() if r.problem == OTHER_BUNDLE]
        if others and not self._ready():
            self.close()
            raise BundleError(
                "BUNDLE_MISMATCH",
                f"Triton at {others[0]} does not serve the bundle {self._bundle.digest[:16]}. "
                "Make its repository from the same bundle.",
            )

    def _keep_resolving(self) -> None:
        while not self._closed.wait(_RESOLVE_EVERY):
            self._resolve()
        self.close()  # those of a look-up that was under way

    def _resolve(self) -> None:
        """Each address of a name is a replica. gRPC's own balancer would miss one added later."""
        for host, port in self._targets:
            with suppress(OSError, UnicodeError):  # a failed look-up keeps the last addresses
                found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
                self._found[host, port] = [join_address(str(each[4][0]), port) for each in found]
        hosts = {address: host for (host, _), found in self._found.items() for address in found}
        before, self._replicas = (
            self._replicas,
            {
                address: self._replicas.get(address)
                or Replica(self._bundle, address, host, self._tls)
                for address, host in hosts.items()
            },
        )
        for address in before.keys() - hosts.keys():
            before[address].close()
