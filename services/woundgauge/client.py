"""The Python client."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from woundgauge.api.remote import Remote
from woundgauge.errors import InvalidInputError
from woundgauge.limits import check_photo_bytes
from woundgauge.v1 import device_pb2, dfu_pb2, healing_pb2, quantification_pb2

if TYPE_CHECKING:
    from woundgauge.api.local import Local

Assessment = (
    healing_pb2.AssessHealingResponse
    | quantification_pb2.QuantifyResponse
    | dfu_pb2.ClassifyResponse
)
_ASSESSMENTS = {
    healing_pb2.AssessHealingResponse: "healing",
    quantification_pb2.QuantifyResponse: "quantification",
    dfu_pb2.ClassifyResponse: "classification",
}


def fhir_request(reply: Assessment, **fields: Any) -> healing_pb2.ExportFhirRequest:
    fields[_ASSESSMENTS[type(reply)]] = reply
    return healing_pb2.ExportFhirRequest(**fields)


class Client:
    """Calls the server at `address`, or without one runs the device in this process.

    Keyword arguments of the methods are the fields of their requests, as messages or as dicts.
    A refusal raises `WoundgaugeError`. One client may be used from many threads.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        bundle: str | Path | None = None,
        timeout: float = 60,
        **credentials: Any,
    ) -> None:
        self._device: Remote | Local
        if address is None:
            from woundgauge.api import local  # a remote client needs no runtime

            self._device = local.Local(Path(bundle) if bundle else None)
        elif bundle:
            raise InvalidInputError("FIELD_INVALID", "A server runs its own bundle: name only one.")
        else:
            self._device = Remote(address, timeout, **credentials)

    def quantify(self, photo: bytes, **fields: Any) -> quantification_pb2.QuantifyResponse:
        """The whole assessment of one photo, for example with `scale={"marker_side_mm": 20}`."""
        check_photo_bytes(len(photo))
        request = quantification_pb2.QuantifyRequest(**fields)
        response: quantification_pb2.QuantifyResponse = self._device.call(
            "Quantify", request, photo
        )
        return response

    def classify(self, photo: bytes, **fields: Any) -> dfu_pb2.ClassifyResponse:
        """Whether the photo shows an ulcer."""
        check_photo_bytes(len(photo))
        request = dfu_pb2.ClassifyRequest(**fields)
        response: dfu_pb2.ClassifyResponse = self._device.call("Classify", request, photo)
        return response

    def assess_healing(self, **fields: Any) -> healing_pb2.AssessHealingResponse:
        """Scores, trend and advice for one wound's `visits`."""
        request = healing_pb2.AssessHealingRequest(**fields)
        response: healing_pb2.AssessHealingResponse = self._device.call("AssessHealing", request)
        return response

    def export_fhir(self, reply: Assessment, **fields: Any) -> dict[str, Any]:
        """Any assessment as a FHIR R4 bundle, for example with `subject="Patient/123"`."""
        request = fhir_request(reply, **fields)
        bundle: dict[str, Any] = json.loads(self._device.call("ExportFhir", request).bundle_json)
        return bundle

    def describe(self) -> device_pb2.DescribeDeviceResponse:
        request = device_pb2.DescribeDeviceRequest()
        response: device_pb2.DescribeDeviceResponse = self._device.call("DescribeDevice", request)
        return response

    def close(self) -> None:
        self._device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
