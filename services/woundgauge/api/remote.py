"""A client's connection to a server."""

import os
import re
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.message import Message

from woundgauge.api.contract import MESSAGE_LIMITS, METHODS
from woundgauge.api.refusals import error_from_call
from woundgauge.errors import InvalidInputError, UnavailableError
from woundgauge.network import (
    NO_PROXY,
    QUICK_RECONNECT,
    channel_credentials,
    is_loopback,
    split_address,
)


class Remote:
    """Speaks TLS beyond loopback, and on loopback when given a `ca` or a `cert`.

    A credential that is left out comes from the environment: `api_key` from
    `WOUNDGAUGE_API_KEY`, and the others from `WOUNDGAUGE_CLIENT_<NAME>`.
    """

    def __init__(
        self,
        address: str,
        timeout: float,
        *,
        api_key: str | None = None,
        ca: str | Path | None = None,
        cert: str | Path | None = None,
        key: str | Path | None = None,
        plaintext: bool | None = None,
    ) -> None:
        self._address, self._timeout = address, timeout
        self._metadata = _authorization(_or_environment(api_key, "API_KEY").strip())
        ca = _or_environment(ca, "CLIENT_CA")
        cert, key = _or_environment(cert, "CLIENT_CERT"), _or_environment(key, "CLIENT_KEY")
        local = is_loopback(split_address(address)[0])
        if plaintext is None:
            stated = _or_environment(None, "CLIENT_PLAINTEXT").lower() in ("1", "true", "yes", "on")
            plaintext = (local or stated) and not (ca or cert or key)
        options = [*MESSAGE_LIMITS, *QUICK_RECONNECT, *(NO_PROXY if local or plaintext else [])]
        self._channel = (
            grpc.insecure_channel(address, options)
            if plaintext
            else grpc.secure_channel(address, channel_credentials(ca, cert, key), options)
        )

    def call(self, name: str, request: Message, photo: bytes = b"") -> Any:
        method = METHODS[name]
        stub: Any = self._channel.unary_unary(method.path, None, method.response.FromString)
        try:
            return stub(_encoded(request, photo), timeout=self._timeout, metadata=self._metadata)
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.CANCELLED:  # it met the server's port closing
                raise UnavailableError("DRAINING", f"{self._address} is shutting down.") from None
            raise error_from_call(error, self._address) from None

    def close(self) -> None:
        self._channel.close()


def _encoded(request: Message, photo: bytes) -> bytes:
    """The photo is appended as a field: protobuf would copy it thrice, in a tenth of the call."""
    if not photo:
        return request.SerializeToString()
    tag = request.DESCRIPTOR.fields_by_name["photo"].number << 3 | 2  # length-delimited
    size = [len(photo) >> shift & 0x7F | 0x80 * (shift < 21) for shift in (0, 7, 14, 21)]  # varint
    return b"".join([request.SerializeToString(), bytes([tag, *size]), photo])


def _or_environment(given: str | Path | None, name: str) -> str:
    return os.environ.get(f"WOUNDGAUGE_{name}", "") if given is None else str(given)


def _authorization(api_key: str) -> list[tuple[str, str]]:
    if not re.fullmatch(r"[!-~]*", api_key):  # gRPC's own complaint would print the key
        raise InvalidInputError("FIELD_INVALID", "The API key holds a character that no key has.")
    return [("authorization", f"Bearer {api_key}")] if api_key else []
