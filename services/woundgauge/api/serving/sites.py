"""What the HTTP ports serve."""

import asyncio
from typing import Any

from google.protobuf.message import Message
from prometheus_client import make_asgi_app
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from woundgauge.api.serving.call import AbandonedError, Call
from woundgauge.api.serving.gateway import Gateway
from woundgauge.api.web import create_app
from woundgauge.network import is_loopback


class MetricsSite:
    """Takes no place, so that a full server can still be watched."""

    def __init__(self, gateway: Gateway) -> None:
        self._app = make_asgi_app(gateway.metrics.registry)

    async def __call__(self, call: Call, scope: Scope, receive: Receive, send: Send) -> None:
        call.method = "Metrics"
        await self._app(scope, receive, send)


class WebSite:
    """The page and the JSON API, admitted and answered as gRPC calls are."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._loop = gateway, asyncio.get_running_loop()
        settings = gateway.settings
        any_host = settings.behind_proxy or not is_loopback(settings.host)
        self._app = create_app(self._call_from_thread, any_host=any_host)

    async def __call__(self, call: Call, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_counted() -> Any:
            with call.noting_failure():
                async with self._gateway.in_time(call):
                    message = await receive()
                self._gateway.hold(call, len(message.get("body", b"")))
            return message

        with self._gateway.admitted():
            await self._app({**scope, "woundgauge": (call, receive)}, receive_counted, send)

    def _call_from_thread(self, method: str, request: Message, http: Request) -> Message:
        call, receive = http.scope["woundgauge"]
        call.method = method
        answer = self._answer(call, request, receive)
        return asyncio.run_coroutine_threadsafe(answer, self._loop).result()

    async def _answer(self, call: Call, request: Message, receive: Receive) -> Message:
        answer = asyncio.ensure_future(self._gateway.answer(call, call.method, request))
        gone = asyncio.ensure_future(receive())  # after the body, only a disconnect can come
        gone.add_done_callback(lambda _: answer.cancel())
        with call.noting_failure():
            try:
                async with self._gateway.in_time(call):
                    return await answer
            except asyncio.CancelledError:
                raise AbandonedError from None
            finally:
                gone.cancel()
