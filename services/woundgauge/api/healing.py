"""The healing service."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from google.protobuf.message import Message

from woundgauge import __version__
from woundgauge.api.device import Device, request_id
from woundgauge.api.fhir import export_fhir
from woundgauge.api.plain import from_plain, invalid_field, to_plain
from woundgauge.api.quantification import quantify
from woundgauge.api.readings import read
from woundgauge.errors import InvalidInputError, LimitError
from woundgauge.healing.assessment import assess_healing
from woundgauge.healing.visits import Course
from woundgauge.v1 import healing_pb2 as pb
from woundgauge.v1.quantification_pb2 import QuantifyRequest, QuantifyResponse
from woundgauge.validation import invalid_fields_refused

_MAX_PHOTOS = 16


def assess(device: Device, request: pb.AssessHealingRequest) -> pb.AssessHealingResponse:
    identifier = request_id(request.request_id)
    with invalid_fields_refused():
        course = Course(**to_plain(request, "photo", "scale", "outline", "earlier_reply"))
    _check_sources(request)
    fresh, readings = {}, []
    for index, (message, visit) in enumerate(zip(request.visits, course.visits, strict=True)):
        reply = message.earlier_reply if message.HasField("earlier_reply") else None
        if message.photo:
            reply = fresh[index] = _quantify(device, request, index, identifier)
        readings.append(None if reply is None else read(reply, visit, f"visits.{index}"))
    response = from_plain(pb.AssessHealingResponse, asdict(assess_healing(course, readings)))
    response.request_id, response.software_version = identifier, __version__
    response.bundle_digest = device.bundle.digest
    for assessed in response.visits:
        if assessed.index in fresh:
            assessed.quantification.CopyFrom(fresh[assessed.index])
    return response


def _check_sources(request: pb.AssessHealingRequest) -> None:
    if sum(bool(visit.photo) for visit in request.visits) > _MAX_PHOTOS:
        raise LimitError(
            "TOO_MANY_PHOTOS",
            f"visits: at most {_MAX_PHOTOS} may hold a photo. Send the others as earlier_reply.",
            field="visits",
        )
    for index, visit in enumerate(request.visits):
        given = {field.name for field, _ in visit.ListFields()}
        if given == {"time"}:
            raise invalid_field(f"visits.{index}", "give a photo, an earlier_reply or by_hand")
        if {"photo", "earlier_reply"} <= given:
            raise invalid_field(f"visits.{index}.earlier_reply", "give it or a photo, not both")
        for name in ("scale", "outline"):
            if "photo" not in given and getattr(visit, name).ByteSize():
                raise invalid_field(f"visits.{index}.{name}", "it goes with a photo")
        if "wound_number" in given and not given & {"photo", "earlier_reply"}:
            raise invalid_field(f"visits.{index}.wound_number", "it goes with a photo or its reply")


def _quantify(
    device: Device, request: pb.AssessHealingRequest, index: int, identifier: str
) -> QuantifyResponse:
    visit = request.visits[index]
    photo = QuantifyRequest(
        photo=visit.photo,
        scale=visit.scale,
        outline=visit.outline if visit.HasField("outline") else None,
        include_overlay=request.include_overlays,
        request_id=identifier,
    )
    try:
        return quantify(device, photo)
    except (InvalidInputError, LimitError) as error:
        named = error.metadata.get("field")
        field = f"visits.{index}.{named or 'photo'}"
        message = f"{field}: {error.message.removeprefix(f'{named}: ')}"
        raise type(error)(error.reason, message, **error.metadata | {"field": field}) from None


HANDLERS: dict[str, Callable[[Device, Any], Message]] = {
    "AssessHealing": assess,
    "ExportFhir": export_fhir,
}
