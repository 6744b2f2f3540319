"""Reads one wound out of a quantification, which a caller may have kept and changed."""

import math
from typing import Annotated

import numpy as np
import shapely
from pydantic import Field

from woundgauge.api.plain import invalid_field, short_name, to_plain
from woundgauge.geometry.scale import project, projected
from woundgauge.geometry.size import extents
from woundgauge.healing.observation import HAND_ERROR_PERCENT, Evidence, Reading, Size
from woundgauge.healing.visits import Given, Percent, Visit
from woundgauge.v1 import quantification_pb2 as pb
from woundgauge.v1 import scale_pb2
from woundgauge.validation import invalid_fields_refused

_Measured = Annotated[float, Field(ge=1e-12, le=1e9)]
_MOST_ERROR_PERCENT = 1000


class _Surface(Given):
    name: str = ""
    evidence: Evidence
    share_percent: Percent | None = None


class _Bed(Given):
    evidence: Evidence
    area_cm2: _Measured | None = None
    area_uncertainty_cm2: _Measured | None = None
    perimeter_cm: _Measured | None = None
    length_cm: _Measured | None = None
    width_cm: _Measured | None = None


class _Wound(Given):
    bed: _Bed
    surfaces: tuple[_Surface, ...] = ()


def read(reply: pb.QuantifyResponse, visit: Visit, path: str) -> Reading:
    """`path` names the visit in a refusal."""
    found = pb.FINDING_OPEN_WOUND if reply.wounds else pb.FINDING_NO_OPEN_WOUND_FOUND
    if not reply.bundle_digest or reply.finding != found:
        raise invalid_field(f"{path}.earlier_reply", "it is not a whole reply of Quantify")
    source = None
    if reply.HasField("scale"):
        source = short_name(scale_pb2.ScaleSource.DESCRIPTOR, reply.scale.source)
    count = len(reply.wounds)
    if count == 0 or (count > 1 and not visit.wound_number):
        bone = any(s.name == "bone" and s.share_percent for w in reply.wounds for s in w.surfaces)
        return Reading(reply.bundle_digest, source, count, bone_in_some_wound=bone)
    numbers = [wound.number for wound in reply.wounds]
    if visit.wound_number and visit.wound_number not in numbers:
        raise invalid_field(f"{path}.wound_number", "the photo has no wound of that number")
    place = numbers.index(visit.wound_number) if visit.wound_number else 0
    message, path = reply.wounds[place], f"{path}.earlier_reply"
    with invalid_fields_refused(f"{path}.wounds.{place}"):
        wound = _Wound(**to_plain(message, "outline"))
    size, head = None, visit.clinical.head_direction_degrees
    if source and wound.bed.area_cm2:
        body = (None, None) if head is None else _body_extents(message.bed, reply.scale, head, path)
        size = Size(
            **wound.bed.model_dump(exclude={"area_uncertainty_cm2"}),
            error_percent=_error_percent(wound.bed, wound.bed.area_cm2, path),
            head_to_toe_cm=body[0],
            side_to_side_cm=body[1],
            cut_off=message.cut_off,
        )
    shares = {
        surface.name: (surface.share_percent, surface.evidence)
        for surface in wound.surfaces
        if surface.share_percent is not None
    }
    return Reading(reply.bundle_digest, source, count, True, message.cut_off, size, shares)


def _error_percent(bed: _Bed, area_cm2: float, path: str) -> float:
    stated = min(_MOST_ERROR_PERCENT, 100 * (bed.area_uncertainty_cm2 or 0) / area_cm2)
    if bed.evidence == "caller_supplied":  # its uncertainty is the scale's alone
        return math.hypot(stated, HAND_ERROR_PERCENT)
    if not stated:
        raise invalid_field(path, "the wound's area has lost its area_uncertainty_cm2")
    return stated


def _body_extents(
    bed: pb.Surface, scale: scale_pb2.Scale, head_degrees: float, path: str
) -> tuple[float, float]:
    """From head to toe and from side to side, in the wound's plane, in centimetres."""
    points = np.array([(p.x, p.y) for polygon in bed.outline for p in polygon.points])
    usable = len(points) >= 3 and len(scale.pixel_to_mm) == 9
    if usable and np.abs([*points.ravel(), *scale.pixel_to_mm]).max() < 1e9:
        to_mm, angle = np.reshape(scale.pixel_to_mm, (3, 3)), math.radians(head_degrees)
        # Tilt turns a direction, so it is carried into the plane at the wound.
        step = points.mean(axis=0) + np.array([(0, 0), (math.sin(angle), -math.cos(angle))])
        start, end = project(to_mm, step)
        if (start != end).any():
            along, across = extents(projected(to_mm, shapely.MultiPoint(points)), end - start)
            return along / 10, across / 10
    raise invalid_field(path, "a head direction needs the wound's outline and scale.pixel_to_mm")
