"""The services and methods of the protos. Light enough for a client to import."""

from dataclasses import dataclass

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from woundgauge.limits import MAX_MESSAGE_BYTES
from woundgauge.v1 import device_pb2, dfu_pb2, healing_pb2, quantification_pb2

_FILES = (device_pb2, quantification_pb2, healing_pb2, dfu_pb2)
# gRPC's own limit of 4 MiB would refuse a photo or a mask.
MESSAGE_LIMITS = [
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
]


@dataclass(frozen=True)
class Method:
    service: str
    name: str
    request: type[Message]
    response: type[Message]

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"


METHODS = {
    method.name: Method(
        service.full_name,
        method.name,
        GetMessageClass(method.input_type),
        GetMessageClass(method.output_type),
    )
    for file in _FILES
    for service in file.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
SERVICES = sorted({method.service for method in METHODS.values()})
