"""The gRPC side.

Every method is served as a stream, which is the same on the wire. That way a request is read
only once its caller is known and admitted, and keeps its place until the reply has been sent.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message
from grpc_health.v1 import health, health_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2

from woundgauge.api.contract import MESSAGE_LIMITS, METHODS, SERVICES
from woundgauge.api.refusals import grpc_status, refusal_message
from woundgauge.api.serving.call import Call
from woundgauge.api.serving.gateway import Gateway
from woundgauge.api.serving.messages import parse
from woundgauge.errors import InvalidInputError, WoundgaugeError
from woundgauge.network import join_address, read_pem
from woundgauge.v1.quantification_pb2 import QuantifyStreamRequest, QuantifyStreamResponse

Context = Any  # grpc.aio's, whose stubs lack half of its methods
Serve = Callable[[Call, Context], Awaitable[None]]
_OPTIONS = [
    *MESSAGE_LIMITS,
    ("grpc.so_reuseport", 0),  # or a second server would silently share the first one's calls
    ("grpc.keepalive_time_ms", 60_000),  # frees what a vanished caller held
    # Or gRPC would widen its window, and take in megabytes from each call that is then refused.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.max_connection_age_ms", 300_000),  # reconnecting spreads callers over new gateways
]


class GrpcPort:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._server = grpc.aio.server(options=_OPTIONS)
        self._health: Any = health.aio.HealthServicer()
        self._health_reads = asyncio.Semaphore(4)
        self._reflection: Any = reflection.aio.ReflectionServicer(
            [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME]
        )
        for name, method in METHODS.items():
            serve = self._quantify_stream if name == "QuantifyStream" else self._unary
            self._add(method.service, name, partial(self._guarded, name, serve))
        name = "ServerReflectionInfo"
        self._add(reflection.SERVICE_NAME, name, partial(self._guarded, name, self._reflect))
        for name in ("Check", "Watch"):
            serialize = health_pb2.HealthCheckResponse.SerializeToString
            self._add(health.SERVICE_NAME, name, partial(self._tell_health, name), serialize)

    async def start(self, port: int) -> int:
        settings = self._gateway.settings
        address = join_address(settings.host, port)
        key, cert = read_pem(settings.tls_key), read_pem(settings.tls_cert)
        try:
            if key and cert:
                ca = read_pem(settings.tls_client_ca)
                credentials = grpc.ssl_server_credentials([(key, cert)], ca, ca is not None)
                port = self._server.add_secure_port(address, credentials)
            else:
                port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise OSError from None
        await self._publish_health()
        await self._server.start()
        self._publishing = asyncio.create_task(self._keep_publishing_health())
        return port

    async def stop(self) -> None:
        self._publishing.cancel()
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace=2)  # for the last replies' bytes to leave

    def _add(self, service: str, name: str, behaviour: Any, serialize: Any = None) -> None:
        handler: Any = grpc.stream_stream_rpc_method_handler(behaviour, None, serialize)
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service, {name: handler})]
        )

    async def _guarded(self, name: str, serve: Serve, _: object, context: Context) -> None:
        call = self._gateway.open("grpc", name, context.peer(), context.time_remaining())
        trailers: tuple[Any, ...] = ()
        try:
            with self._gateway.recorded(call):
                headers = dict(context.invocation_metadata())
                self._gateway.authenticate(call, headers, _certificate_name(context))
                with self._gateway.admitted():
                    await serve(call, context)
        except WoundgaugeError as error:
            # Not `abort`, whose exception keeps the request alive until the next collection.
            status = grpc_status(error)
            context.set_code(status.code)
            context.set_details(status.details)
            trailers = tuple(status.trailing_metadata)
        context.set_trailing_metadata((*trailers, ("x-request-id", call.request_id)))

    async def _unary(self, call: Call, context: Context) -> None:
        async with self._gateway.in_time(call):
            request = self._parsed(call, METHODS[call.method].request, await context.read())
            await _send(context, await self._gateway.answer(call, call.method, request))

    async def _quantify_stream(self, stream: Call, context: Context) -> None:
        while (data := await self._next(context)) is not grpc.aio.EOF:
            call = self._gateway.open("grpc", "Quantify", stream.peer, context.time_remaining())
            call.caller = stream.caller
            try:
                with self._gateway.recorded(call):
                    request = self._parsed(call, QuantifyStreamRequest, data).request
                    del data
                    async with self._gateway.in_time(call):
                        response: Any = await self._gateway.answer(call, "Quantify", request)
                reply = QuantifyStreamResponse(response=response)
            except WoundgaugeError as error:
                reply = QuantifyStreamResponse(refusal=refusal_message(error))
            async with asyncio.timeout(self._gateway.settings.call_seconds):
                await _send(context, reply)

    async def _reflect(self, call: Call, context: Context) -> None:
        async def requests() -> AsyncIterator[Message]:
            while (data := await self._next(context)) is not grpc.aio.EOF:
                yield self._parsed(call, reflection_pb2.ServerReflectionRequest, data)

        async with self._gateway.in_time(call):
            async for reply in self._reflection.ServerReflectionInfo(requests(), context):
                await _send(context, reply)

    async def _next(self, context: Context) -> Any:
        async with self._gateway.between_items():
            return await context.read()

    def _parsed(self, call: Call, kind: type[Message], data: Any) -> Any:
        if data is grpc.aio.EOF:
            # gRPC itself has answered a message over its limit with RESOURCE_EXHAUSTED.
            raise InvalidInputError("REQUEST_MISSING", "No request came, or it was too large.")
        self._gateway.hold(call, len(data))
        return parse(kind, data)

    async def _tell_health(self, name: str, _: object, context: Context) -> None:
        """Open to all, so few requests are read at a time, and none for long."""
        request = None
        with suppress(TimeoutError, DecodeError, TypeError):
            async with self._health_reads, asyncio.timeout(2):
                request = health_pb2.HealthCheckRequest.FromString(await context.read())
        if request is None or len(request.service) > 256:
            context.set_code(grpc.StatusCode.INVALID_ARGUMENT)
            return
        request = health_pb2.HealthCheckRequest(service=request.service)
        await self._publish_health()
        if reply := await getattr(self._health, name)(request, context):
            await context.write(reply)

    async def _publish_health(self) -> None:
        status = health_pb2.HealthCheckResponse
        for service in ("", *SERVICES):
            await self._health.set(
                service, status.SERVING if self._gateway.ready else status.NOT_SERVING
            )

    async def _keep_publishing_health(self) -> None:
        while True:
            await asyncio.sleep(0.2)
            await self._publish_health()


async def _send(context: Context, reply: Message) -> None:
    try:
        await context.write(reply.SerializeToString())
    except grpc.aio.BaseError:  # the caller has gone
        raise asyncio.CancelledError from None


def _certificate_name(context: Context) -> str | None:
    about = context.auth_context()
    if "x509_pem_cert" not in about:
        return None
    names = about.get("x509_common_name") or about.get("x509_subject_alternative_name") or [b""]
    return bytes(names[0]).decode(errors="replace")
