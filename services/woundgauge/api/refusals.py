"""Refusals on the wire: canonical codes with `ErrorInfo`, or a `Refusal` inside a reply."""

from typing import cast

import grpc
from google.rpc import code_pb2, error_details_pb2, status_pb2
from grpc_status import rpc_status

from woundgauge.errors import WoundgaugeError
from woundgauge.v1 import common_pb2

_DOMAIN = "woundgauge"


def refusal_message(error: WoundgaugeError) -> common_pb2.Refusal:
    return common_pb2.Refusal(
        code=error.code, reason=error.reason, message=error.message, metadata=error.metadata
    )


def error_from_refusal(refusal: common_pb2.Refusal) -> WoundgaugeError:
    kinds = {kind.code: kind for kind in WoundgaugeError.__subclasses__()}
    kind = kinds.get(refusal.code, WoundgaugeError)
    return kind(refusal.reason, refusal.message, **refusal.metadata)


def grpc_status(error: WoundgaugeError) -> grpc.Status:
    status = status_pb2.Status(code=code_pb2.Code.Value(error.code), message=error.message)
    status.details.add().Pack(
        error_details_pb2.ErrorInfo(reason=error.reason, domain=_DOMAIN, metadata=error.metadata)
    )
    return cast(grpc.Status, rpc_status.to_status(status))


def error_from_call(call: grpc.RpcError, address: str) -> WoundgaugeError:
    code = call.code().name
    refusal = common_pb2.Refusal(code=code, reason=code, message=f"{address}: {call.details()}")
    if status := rpc_status.from_call(call):
        info = error_details_pb2.ErrorInfo()
        if any(detail.Unpack(info) for detail in status.details):
            refusal.reason, refusal.message = info.reason, status.message
            refusal.metadata.update(info.metadata)
    return error_from_refusal(refusal)
