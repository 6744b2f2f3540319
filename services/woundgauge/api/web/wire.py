"""Messages and refusals as JSON."""

import json

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from woundgauge.api.plain import from_plain, without_repeats
from woundgauge.api.refusals import refusal_message
from woundgauge.errors import InvalidInputError, LimitError, WoundgaugeError
from woundgauge.limits import MAX_MESSAGE_BYTES

MAX_BODY_BYTES = MAX_MESSAGE_BYTES * 4 // 3  # bytes travel as base64
_MAX_ITEMS = 1_000_000  # parsed, a small item takes many times its length in memory
_STATUS_BY_CODE = {
    "INVALID_ARGUMENT": 400,
    "FAILED_PRECONDITION": 400,
    "UNAUTHENTICATED": 401,
    "RESOURCE_EXHAUSTED": 429,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}
PRIVATE_HEADERS = {
    "cache-control": "no-store",
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


async def read_body(request: Request) -> bytearray:
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != "application/json":
        raise InvalidInputError("NOT_JSON", "Send the header Content-Type: application/json.")
    declared = request.headers.get("content-length", "")
    _check_size(int(declared) if declared.isdecimal() else 0)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            _check_size(len(body))
    except ClientDisconnect:
        raise InvalidInputError("BODY_TRUNCATED", "The upload was broken off.") from None
    return body


def parse_request(kind: type[Message], body: bytearray) -> Message:
    if sum(map(body.count, (b",", b"[", b"{"))) > _MAX_ITEMS:
        raise LimitError("BODY_TOO_LARGE", f"The body has over {_MAX_ITEMS:,} JSON values.")
    try:
        fields = json.loads(body or b"{}", object_pairs_hook=without_repeats)
    except (ValueError, RecursionError):
        raise InvalidInputError("NOT_JSON", "The body is not valid JSON.") from None
    return from_plain(kind, fields)


def json_response(message: Message, status: int = 200) -> Response:
    fields = MessageToDict(message, preserving_proto_field_name=True)
    return JSONResponse(fields, status, PRIVATE_HEADERS)


def error_response(error: WoundgaugeError, status: int | None = None) -> Response:
    """The body is a `Refusal`."""
    # 429 invites a retry, which cannot help a request that is too large.
    too_large = isinstance(error, LimitError) and error.reason != "SERVER_BUSY"
    status = status or (413 if too_large else _STATUS_BY_CODE.get(error.code, 500))
    return json_response(refusal_message(error), status)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise LimitError("BODY_TOO_LARGE", f"The body's limit is {MAX_BODY_BYTES:,} bytes.")
