"""The path of every call: who calls, whether there is room, the work, and the record.

All of it runs on one event loop, so the counts need no lock. Only the device's work has threads.
"""

import asyncio
import gc
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from typing import Any

import structlog
from google.protobuf.message import Message

from woundgauge.api.device import Device, request_id
from woundgauge.api.methods import HANDLERS
from woundgauge.api.serving.access import identify
from woundgauge.api.serving.call import Call, CallBackend
from woundgauge.api.serving.messages import photo_digests
from woundgauge.api.serving.metrics import Metrics
from woundgauge.errors import DeadlineError, LimitError, UnavailableError
from woundgauge.settings import Settings

_log = structlog.get_logger()
_COLLECT_AFTER_BYTES = 16 * 2**20


class Gateway:
    def __init__(self, device: Device, settings: Settings) -> None:
        self.settings, self._device = settings, device
        self.metrics = Metrics(device)
        self.metrics.requests.set_function(lambda: self._requests)
        self.metrics.bytes.set_function(lambda: self._bytes)
        self._requests = self._bytes = self._refused_bytes = 0
        self._draining = False
        self._idle_streams: set[asyncio.Timeout] = set()
        # Calls queue here and not in the pool, where an abandoned one would keep its photo.
        self._turns = asyncio.Semaphore(settings.workers)
        self._workers = ThreadPoolExecutor(settings.workers, "device")
        self._hashers = ThreadPoolExecutor(settings.workers, "digest")

    @property
    def ready(self) -> bool:
        return not self._draining and self._device.ready_replicas() > 0

    def open(self, transport: str, method: str, peer: str, seconds: float | None = None) -> Call:
        """`seconds` is what is left of the caller's deadline."""
        limit = self.settings.call_seconds
        allowed = limit if seconds is None else min(seconds, limit)
        return Call(transport, method, peer, time.monotonic() + allowed)

    @contextmanager
    def recorded(self, call: Call) -> Iterator[None]:
        """Writes the call's one record. Any failure leaves as a `WoundgaugeError`."""
        try:
            with call.noting_failure():
                yield
        finally:
            self._bytes -= call.held_bytes
            if call.code != "OK":
                self._free_refused(call.received_bytes)
            call.lap("reply")
            self.metrics.observe(call)
            _log.info("call", bundle_digest=self._device.bundle.digest, **call.audit_record())

    def authenticate(self, call: Call, headers: Mapping[str, str], certificate: str | None) -> None:
        call.caller = identify(self.settings, headers, certificate)

    @contextmanager
    def admitted(self) -> Iterator[None]:
        """Takes a place, before the request's body is read."""
        self._refuse_if_draining()
        if self._requests >= self.settings.max_requests:
            raise _busy(f"{self.settings.max_requests} requests")
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1

    def hold(self, call: Call, size: int) -> None:
        """Counts `size` bytes against the budget until the call is recorded."""
        limit = self.settings.max_megabytes
        call.received_bytes += size
        if call.received_bytes > limit * 2**20:
            raise LimitError("REQUEST_TOO_LARGE", f"The request is over this server's {limit} MB.")
        if self._bytes + size > limit * 2**20:
            raise _busy(f"{limit} MB of requests")
        self._bytes += size
        call.held_bytes += size

    @asynccontextmanager
    async def in_time(self, call: Call) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(call.deadline - time.monotonic()):
                yield
        except TimeoutError:
            raise DeadlineError("DEADLINE_EXCEEDED", "The call did not finish in time.") from None

    @asynccontextmanager
    async def between_items(self) -> AsyncIterator[None]:
        """A stream's wait for its next message, which ends when it is idle or the server drains."""
        self._refuse_if_draining()
        seconds = self.settings.call_seconds
        try:
            async with asyncio.timeout(seconds) as wait:
                self._idle_streams.add(wait)
                yield
        except TimeoutError:
            self._refuse_if_draining()
            raise DeadlineError("STREAM_IDLE", f"No message came for {seconds:g} s.") from None
        finally:
            self._idle_streams.discard(wait)

    async def answer(self, call: Call, method: str, request: Any) -> Message:
        call.lap("receive")
        if hasattr(request, "request_id"):
            call.request_id = request.request_id = request_id(request.request_id or call.request_id)
        async with self._turns:
            call.lap("queue")
            loop = asyncio.get_running_loop()
            # Side by side: decoding uses one core, so the digest adds no time.
            work = loop.run_in_executor(self._workers, self._work, call, method, request)
            digests = loop.run_in_executor(self._hashers, photo_digests, request)
            both = asyncio.gather(work, digests, return_exceptions=True)
            try:
                await asyncio.shield(both)
            except asyncio.CancelledError:
                call.abandoned = True
                # The place stays taken until the thread has let go of the photo. Our deadline
                # and the caller's may each cancel.
                while not both.done():
                    with suppress(asyncio.CancelledError):
                        await asyncio.shield(both)
                raise
            finally:
                call.photo_digests = digests.result()
            return work.result()

    async def drain(self) -> None:
        """Refuses new calls, and waits for the accepted ones."""
        self._draining = True
        for wait in self._idle_streams:
            if not wait.expired():
                wait.reschedule(0)
        with suppress(TimeoutError):
            async with asyncio.timeout(self.settings.drain_seconds):
                await asyncio.sleep(0.05)  # calls that gRPC has queued get their refusal too
                while self._requests:
                    await asyncio.sleep(0.02)
        for pool in (self._workers, self._hashers):
            pool.shutdown(wait=False)

    def _work(self, call: Call, method: str, request: Message) -> Message:
        backend = CallBackend(self._device.backend, call)
        try:
            return HANDLERS[method](replace(self._device, backend=backend), request)
        finally:
            call.lap(backend.stage)

    def _free_refused(self, size: int) -> None:
        """A traceback keeps its request in a cycle, and the collector counts objects, not bytes."""
        self._refused_bytes += size
        if self._refused_bytes > _COLLECT_AFTER_BYTES:
            self._refused_bytes = 0
            asyncio.get_running_loop().call_later(0.05, gc.collect)

    def _refuse_if_draining(self) -> None:
        if self._draining:
            raise UnavailableError("DRAINING", "The server is shutting down. Try again.")


def _busy(limit: str) -> LimitError:
    return LimitError("SERVER_BUSY", f"The server is at its limit of {limit}. Try again shortly.")
