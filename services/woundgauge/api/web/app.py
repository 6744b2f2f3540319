"""One route for each unary method of the protos, and the page's files."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from google.protobuf import descriptor_pool
from google.protobuf.message import Message
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from woundgauge.api.contract import METHODS, Method
from woundgauge.api.web import wire
from woundgauge.errors import InvalidInputError, WoundgaugeError
from woundgauge.network import is_loopback

Call = Callable[[str, Message, Request], Message]
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


def create_app(call: Call, *, any_host: bool = False) -> Starlette:
    """`call` blocks, and runs in a thread. `any_host` is for a server that is not on loopback."""
    routes = [_api_route(method, call) for method in METHODS.values() if _is_unary(method)]
    for file in files(__package__).joinpath("page").iterdir():
        if media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]):
            content = Response(file.read_bytes(), 200, wire.PRIVATE_HEADERS, media_type)
            routes.append(_file_route(file.name.removesuffix("index.html"), content))
    app = Starlette(
        routes=routes,
        middleware=[Middleware(_OwnSiteOnly, any_host=any_host)],
        exception_handlers={WoundgaugeError: _refused, HTTPException: _no_route},
    )
    app.router.redirect_slashes = False
    return app


def _is_unary(method: Method) -> bool:
    declared = descriptor_pool.Default().FindMethodByName(f"{method.service}.{method.name}")
    return not (declared.client_streaming or declared.server_streaming)


def _api_route(method: Method, call: Call) -> Route:
    def answer(body: bytearray, request: Request) -> Response:
        message = wire.parse_request(method.request, body)
        return wire.json_response(call(method.name, message, request))

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(answer, await wire.read_body(request), request)

    return Route(method.path, endpoint, methods=["POST"])


def _file_route(name: str, content: Response) -> Route:
    async def endpoint(request: Request) -> Response:
        return Response(content.body, headers=content.headers)

    return Route(f"/{name}", endpoint)


async def _refused(request: Request, error: Any) -> Response:
    return wire.error_response(error)


async def _no_route(request: Request, error: Any) -> Response:
    message = f"POST JSON to a method's path, such as {METHODS['Quantify'].path}."
    return wire.error_response(InvalidInputError("NO_SUCH_ROUTE", message), error.status_code)


class _OwnSiteOnly:
    """Keeps other sites' pages out, also when their name is made to resolve to loopback."""

    def __init__(self, app: ASGIApp, any_host: bool) -> None:
        self._app, self._any_host = app, any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            headers = Request(scope).headers
            host, origin = headers.get("host", "").lower(), headers.get("origin")
            if not (self._any_host or _is_loopback(host)):
                app = _forbidden("HOST_REFUSED", "Open this server as localhost or 127.0.0.1.")
            elif origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
                app = _forbidden("ORIGIN_REFUSED", "Only this server's own page may call it.")
        await app(scope, receive, send)


def _forbidden(reason: str, message: str) -> Response:
    return wire.error_response(InvalidInputError(reason, message), 403)


def _is_loopback(host: str) -> bool:
    name, _, port = host.rpartition(":")
    return is_loopback((name if name and port.isdecimal() else host).strip("[]"))
