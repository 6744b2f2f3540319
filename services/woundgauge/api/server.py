"""The server: one device behind a gRPC port, and HTTP ports if they are asked for."""

import asyncio
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, Protocol

from woundgauge.api.device import Device
from woundgauge.api.serving.access import check_exposure
from woundgauge.api.serving.gateway import Gateway
from woundgauge.api.serving.grpc_port import GrpcPort
from woundgauge.errors import UnavailableError
from woundgauge.inference.backend import RemoteBackend, blank_picture
from woundgauge.network import join_address
from woundgauge.settings import Settings


class _Port(Protocol):
    async def start(self, port: int) -> int: ...

    async def stop(self) -> None: ...


class Server:
    """Serves from construction until `stop`."""

    port: int
    web_port: int | None = None
    metrics_port: int | None = None

    def __init__(self, device: Device, settings: Settings) -> None:
        check_exposure(settings)
        if not isinstance(device.backend, RemoteBackend):  # which proves itself all the time
            device.backend.run("outline", blank_picture(device.bundle.manifest.outline.input_side))
        self._gateway = Gateway(device, settings)
        self._open: list[_Port] = []
        try:
            _run(self._start(settings))
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Returns once the accepted calls have been answered."""
        _run(self._stop())

    async def _start(self, settings: Settings) -> None:
        self.port = await self._listen(GrpcPort(self._gateway), settings.port)
        if settings.web is None and settings.metrics is None:
            return
        from woundgauge.api.serving.http_port import HttpPort
        from woundgauge.api.serving.sites import MetricsSite, WebSite

        if settings.web is not None:
            port = HttpPort(self._gateway, WebSite(self._gateway))
            self.web_port = await self._listen(port, settings.web)
        if settings.metrics is not None:
            port = HttpPort(self._gateway, MetricsSite(self._gateway))
            self.metrics_port = await self._listen(port, settings.metrics)

    async def _listen(self, port: _Port, number: int) -> int:
        try:
            number = await port.start(number)
        except OSError:
            address = join_address(self._gateway.settings.host, number)
            raise UnavailableError(
                "PORT_IN_USE", f"Cannot listen on {address}: it is in use, or not this machine's."
            ) from None
        self._open.append(port)
        return number

    async def _stop(self) -> None:
        await self._gateway.drain()
        ports, self._open = self._open, []
        await asyncio.gather(*(port.stop() for port in ports))


def _run(coroutine: Coroutine[Any, Any, None]) -> None:
    asyncio.run_coroutine_threadsafe(coroutine, _event_loop()).result()


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """gRPC supports one loop in a process, so all servers share it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="gateway", daemon=True).start()
    return loop
