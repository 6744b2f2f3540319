"""The workbench's HTTP interface. A photo is named by its id, never by a path."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from woundgauge.errors import WoundgaugeError
from woundgauge_lab.workbench.browser.workspace import Change, Proposal, Workspace
from woundgauge_lab.workbench.crops import jpeg

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Comparison(BaseModel):
    surface: str | None = None


async def _same_origin_only(request: Request, call_next: RequestResponseEndpoint) -> Response:
    own = f"http://{request.headers['host']}"
    site = request.headers.get("sec-fetch-site", "none")
    if request.headers.get("origin", own) != own or site not in ("same-origin", "none"):
        return PlainTextResponse(f"Other sites may not use the workbench. Open {own}/", 403)
    response = await call_next(request)
    response.headers.update(_HEADERS)
    return response


def _answer(workspace: Workspace, method: str, action: str, photo: str, body: bytes) -> Response:
    match method, action:
        case "GET", "picture":
            return Response(jpeg(workspace.pixels(photo)), media_type="image/jpeg")
        case "GET", "label":
            return JSONResponse(workspace.label(photo))
        case "POST", "regions":
            cells = workspace.regions(photo, Proposal.model_validate_json(body))
            return Response(cells.tobytes(), headers={"columns": str(cells.shape[1])})
        case "POST", "change":
            record = workspace.change(photo, Change.model_validate_json(body))
            return JSONResponse(record.model_dump())
        case "POST", "prediction":
            return JSONResponse({"runs": workspace.prediction(photo)})
        case "POST", "review":
            surface = _Comparison.model_validate_json(body).surface
            return JSONResponse(workspace.review(photo, surface))
    return PlainTextResponse("Not Found", 404)


def create_app(workspace: Workspace) -> Starlette:
    def session(_: Request) -> Response:
        # Escaped to ASCII, which any file's name survives.
        return Response(json.dumps(workspace.session()), media_type="application/json")

    async def act(request: Request) -> Response:
        if request.path_params["workspace"] != workspace.id:
            return PlainTextResponse("This port now serves another folder or annotator.", 409)
        photo = request.query_params.get("photo", "")
        if photo not in workspace.entries:
            return PlainTextResponse(f"There is no photo {photo} in this folder.", 404)
        action, body = request.path_params["action"], await request.body()
        try:
            return await run_in_threadpool(_answer, workspace, request.method, action, photo, body)
        except (WoundgaugeError, ValidationError) as error:
            return PlainTextResponse(str(error), 400)
        except OSError as error:
            return PlainTextResponse(str(error), 500)

    return Starlette(
        routes=[
            Route("/api/session", session),
            Route("/api/{workspace}/{action}", act, methods=["GET", "POST"]),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
        ],
        middleware=[
            # A site whose name was pointed at this machine would otherwise be the same origin.
            Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"]),
            Middleware(BaseHTTPMiddleware, dispatch=_same_origin_only),
        ],
    )
