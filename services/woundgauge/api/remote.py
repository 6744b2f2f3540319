"""A client's connection to a server."""

from typing import Any

import grpc
from google.protobuf.message import Message

from woundgauge.api.contract import MESSAGE_LIMITS, METHODS
from woundgauge.api.refusals import error_from_call


class Remote:
    def __init__(self, address: str, timeout: float) -> None:
        self._address, self._timeout = address, timeout
        self._channel = grpc.insecure_channel(address, MESSAGE_LIMITS)

    def call(self, name: str, request: Message) -> Any:
        method = METHODS[name]
        stub: Any = self._channel.unary_unary(
            method.path, method.request.SerializeToString, method.response.FromString
        )
        try:
            return stub(request, timeout=self._timeout)
        except grpc.RpcError as error:
            raise error_from_call(error, self._address) from None

    def close(self) -> None:
        self._channel.close()
