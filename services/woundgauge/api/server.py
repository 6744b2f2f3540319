"""The gRPC server."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import grpc
import structlog
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from woundgauge.api.contract import MESSAGE_LIMITS, METHODS, SERVICES
from woundgauge.api.device import Device
from woundgauge.api.methods import HANDLERS
from woundgauge.api.refusals import grpc_status, refusal_message
from woundgauge.errors import UnavailableError, WoundgaugeError
from woundgauge.settings import Settings
from woundgauge.v1 import quantification_pb2

_log = structlog.get_logger()


class Server:
    """Serves from construction until `stop`."""

    def __init__(self, device: Device, settings: Settings) -> None:
        self._device = device
        # With port reuse, a second server would silently share the first one's calls.
        options = [*MESSAGE_LIMITS, ("grpc.so_reuseport", 0)]
        self._server = grpc.server(ThreadPoolExecutor(8), options=options)
        for method in METHODS.values():
            codecs = (method.request.FromString, method.response.SerializeToString)
            handler: Any = (
                grpc.stream_stream_rpc_method_handler(self._quantify_stream, *codecs)
                if method.name == "QuantifyStream"
                else grpc.unary_unary_rpc_method_handler(partial(self._unary, method.name), *codecs)
            )
            self._server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(method.service, {method.name: handler})]
            )
        self._health = health.HealthServicer()
        for service in SERVICES:
            self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection(
            [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
        )
        try:
            self.port = self._server.add_insecure_port(f"127.0.0.1:{settings.port}")
        except RuntimeError:
            raise UnavailableError(
                "PORT_IN_USE", f"Cannot listen on port {settings.port}."
            ) from None
        self._server.start()

    def stop(self) -> None:
        self._health.enter_graceful_shutdown()
        self._server.stop(grace=30).wait()

    def answer(self, method: str, request: Any) -> Any:
        """One call from any transport. Raises only `WoundgaugeError`."""
        started, outcome = time.perf_counter(), "OK"
        try:
            return HANDLERS[method](self._device, request)
        except WoundgaugeError as error:
            outcome = error.reason
            raise
        except Exception as error:
            outcome = type(error).__name__  # its text may quote the request
            raise WoundgaugeError("INTERNAL", "The device failed on this request.") from error
        finally:
            milliseconds = round(1000 * (time.perf_counter() - started))
            _log.info("call", method=method, outcome=outcome, milliseconds=milliseconds)

    def _unary(self, method: str, request: Any, context: grpc.ServicerContext) -> Any:
        try:
            return self.answer(method, request)
        except WoundgaugeError as error:
            context.abort_with_status(grpc_status(error))

    def _quantify_stream(
        self, items: Iterator[Any], context: grpc.ServicerContext
    ) -> Iterator[Any]:
        for item in items:
            try:
                outcome = {"response": self.answer("Quantify", item.request)}
            except WoundgaugeError as error:
                outcome = {"refusal": refusal_message(error)}
            yield quantification_pb2.QuantifyStreamResponse(**outcome)
