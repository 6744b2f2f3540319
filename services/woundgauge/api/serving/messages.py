"""Looks into requests of any method."""

import hashlib
from collections.abc import Iterator
from functools import cache
from typing import Any

from google.protobuf.message import DecodeError, Message

from woundgauge.errors import InvalidInputError, LimitError

# Parsed, two bytes on the wire can take a hundred, so all but a request's files has a budget.
_BUDGET_BYTES, _FIELD_COST = 16 * 2**20, 64
_VARINT, _DELIMITED, _FIXED_SIZES = 0, 2, {1: 8, 5: 4}


def parse(kind: type[Message], data: bytes) -> Any:
    try:
        left = _BUDGET_BYTES
        for cost in _costs(kind.DESCRIPTOR, memoryview(data)):
            if (left := left - cost) < 0:
                raise LimitError("REQUEST_TOO_LARGE", "The request has too many fields or points.")
        return kind.FromString(data)
    except DecodeError:
        raise InvalidInputError(
            "REQUEST_MALFORMED", f"The request is not a {kind.DESCRIPTOR.name}."
        ) from None


def photo_digests(request: Message) -> list[str]:
    return [hashlib.sha256(photo).hexdigest() for photo in _photos(request)]


def _photos(message: Message) -> Iterator[bytes]:
    for about, value in message.ListFields():
        if about.name == "photo" and isinstance(value, bytes):
            yield value
        elif _holds_files(about.message_type):
            for part in value if about.is_repeated else [value]:
                yield from _photos(part)


@cache
def _holds_files(kind: Any) -> bool:
    fields = kind.fields if kind else ()
    return any(each.type == each.TYPE_BYTES or _holds_files(each.message_type) for each in fields)


def _costs(kind: Any, data: memoryview) -> Iterator[int]:
    """Steps over the encoded fields. Only messages that may hold a file are entered."""
    fields = {each.number: each for each in kind.fields} if data else {}
    while data:
        yield _FIELD_COST
        tag, data = _varint(data)
        about, wire_type = fields.get(tag >> 3), tag & 7
        if wire_type == _VARINT:
            _, data = _varint(data)
        elif wire_type in _FIXED_SIZES:
            data = data[_FIXED_SIZES[wire_type] :]
        elif wire_type == _DELIMITED:
            size, data = _varint(data)
            value, data = data[:size], data[size:]
            if about and _holds_files(about.message_type):
                yield from _costs(about.message_type, value)
            elif about and about.type != about.TYPE_BYTES:
                yield len(value)
        else:
            raise DecodeError


def _varint(data: memoryview) -> tuple[int, memoryview]:
    value = 0
    for index, byte in enumerate(data[:10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, data[index + 1 :]
    raise DecodeError
