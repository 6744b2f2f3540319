"""Listens for HTTP, with the same TLS and the same callers as gRPC."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from typing import Any

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from woundgauge.api.serving.access import tls_context
from woundgauge.api.serving.call import Call
from woundgauge.api.serving.gateway import Gateway
from woundgauge.api.web import error_response
from woundgauge.errors import UnauthenticatedError, WoundgaugeError
from woundgauge.network import join_address

Site = Callable[[Call, Scope, Receive, Send], Awaitable[None]]


class HttpPort:
    """Answers probes itself, and hands known callers to `site`."""

    def __init__(self, gateway: Gateway, site: Site) -> None:
        self._gateway, self._site = gateway, site
        config = uvicorn.Config(
            self._serve,
            interface="asgi3",
            http=_CertifiedProtocol,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        config.load()
        config.ssl = tls_context(gateway.settings)
        self._server = uvicorn.Server(config)

    async def start(self, port: int) -> int:
        host = self._gateway.settings.host
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._serving = asyncio.create_task(self._server.serve([listener]))
        return int(listener.getsockname()[1])

    async def stop(self) -> None:
        self._server.should_exit = True
        await self._serving

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in ("/healthz", "/readyz"):
            well = scope["path"] == "/healthz" or self._gateway.ready
            probe = PlainTextResponse("ok\n") if well else PlainTextResponse("not ready\n", 503)
            return await probe(scope, receive, send)
        call = self._gateway.open("http", "HTTP", join_address(*scope["client"] or ("", 0)))
        started = False

        async def send_noted(message: Any) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = [*message.get("headers", ()), (b"x-request-id", call.request_id.encode())]
                message = {**message, "headers": headers}
                if message["status"] >= 400 and call.code == "OK":  # the site's own refusal
                    call.code, call.reason = "INVALID_ARGUMENT", f"HTTP_{message['status']}"
            await send(message)

        try:
            with self._gateway.recorded(call):
                self._gateway.authenticate(call, Headers(scope=scope), scope["certificate"])
                await self._site(call, scope, receive, send_noted)
        except WoundgaugeError as error:
            if not started:
                refusal = error_response(error)
                if isinstance(error, UnauthenticatedError) and error.reason.startswith("KEY"):
                    refusal.headers["www-authenticate"] = 'Basic realm="woundgauge"'
                await refusal(scope, receive, send_noted)


class _CertifiedProtocol(H11Protocol):
    """Puts the name in the client's verified certificate into the scope, as uvicorn does not."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        app, name = self.app, _common_name(transport.get_extra_info("peercert"))
        self.app = lambda scope, *channels: app({**scope, "certificate": name}, *channels)


def _common_name(certificate: dict[str, Any] | None) -> str | None:
    if not certificate:
        return None
    names = [v for part in certificate["subject"] for key, v in part if key == "commonName"]
    return str([*names, *(v for _, v in certificate.get("subjectAltName", ())), ""][0])
