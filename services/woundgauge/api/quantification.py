"""The quantification service."""

from contextlib import suppress
from dataclasses import asdict

from google.protobuf.json_format import MessageToDict
from shapely import MultiPolygon

from woundgauge import __version__
from woundgauge.api import convert
from woundgauge.api.device import Device, request_id
from woundgauge.errors import InvalidInputError
from woundgauge.geometry.hints import ScaleHints
from woundgauge.geometry.raster import View
from woundgauge.geometry.scale import Scale
from woundgauge.geometry.size import area_cm2, bed_size
from woundgauge.photo import decode_photo
from woundgauge.quantification import pictures, supplied
from woundgauge.quantification.anatomy import Patch, Wound
from woundgauge.quantification.assessment import (
    MARKER_WORKING_SIDE,
    WORKING_SIDE,
    Assessment,
    assess,
)
from woundgauge.surfaces import BED_TISSUES, WOUND
from woundgauge.v1 import common_pb2, scale_pb2
from woundgauge.v1 import quantification_pb2 as pb
from woundgauge.validation import invalid_fields_refused


def quantify(device: Device, request: pb.QuantifyRequest) -> pb.QuantifyResponse:
    identifier = request_id(request.request_id)
    with invalid_fields_refused("scale"):
        hints = ScaleHints(**MessageToDict(request.scale, preserving_proto_field_name=True))
    photo = decode_photo(
        request.photo, MARKER_WORKING_SIDE if hints.marker_side_mm else WORKING_SIDE
    )
    outline = (
        _supplied_outline(request.outline, photo.size) if request.HasField("outline") else None
    )
    assessment = assess(device.networks, photo, hints, outline)
    total = assessment.total()
    totals = _wound_message(device, assessment, total)
    response = pb.QuantifyResponse(
        request_id=identifier,
        bundle_digest=device.bundle.digest,
        software_version=__version__,
        finding=pb.FINDING_OPEN_WOUND if assessment.wounds else pb.FINDING_NO_OPEN_WOUND_FOUND,
        wound=totals.bed,
        surfaces=totals.surfaces,
        scale=_scale_message(assessment.scale) if assessment.scale else None,
        quality=convert.quality_message(photo, assessment.quality),
        outline_supplied=outline is not None,
    )
    if totals.HasField("undetermined_percent"):
        response.undetermined_percent = totals.undetermined_percent
    for number, wound in enumerate(assessment.wounds, 1):
        message = _wound_message(device, assessment, wound)
        message.number, message.cut_off = number, assessment.is_cut_off(wound.bed)
        for surface in (message.bed, *message.surfaces):
            convert.add_outline(surface, wound.patch(surface.name).shape)
        response.wounds.append(message)
    signs = [_sign_message(device, assessment, name) for name in assessment.signs]
    response.surfaces.extend(signs)
    response.summary = "; ".join([_summary(response), *map(_sign_summary, signs)])
    _add_pictures(request, assessment, total, response)
    return response


def _supplied_outline(outline: pb.SuppliedOutline, size: tuple[int, int]) -> MultiPolygon:
    if bool(outline.polygons) == bool(outline.mask_png):
        raise InvalidInputError("OUTLINE_INVALID", "outline: give either polygons or mask_png.")
    if outline.mask_png:
        return supplied.outline_from_mask(outline.mask_png, size)
    return supplied.outline_from_polygons([*map(convert.polygon_rings, outline.polygons)], size)


def _wound_message(device: Device, assessment: Assessment, wound: Wound) -> pb.Wound:
    scale = assessment.scale

    def surface(name: str, patch: Patch) -> pb.Surface:
        return pb.Surface(
            name=name,
            evidence=device.evidence(name),
            area_px=patch.shape.area,
            area_cm2=area_cm2(patch.shape, scale) if scale else None,
            confidence=patch.confidence,
        )

    message = pb.Wound(
        bed=surface(WOUND, wound.bed),
        surfaces=[surface(name, patch) for name, patch in wound.surfaces.items()],
    )
    if assessment.outline_logits is None:
        message.bed.evidence = common_pb2.EVIDENCE_CALLER_SUPPLIED
    if scale:
        size = bed_size(wound.bed.shape, scale, wound.area_error(device.bundle.manifest))
        message.bed.MergeFrom(pb.Surface(**asdict(size)))
    if wound.surfaces and not wound.bed.shape.is_empty:
        shares, message.undetermined_percent = wound.shares_percent(scale)
        for each in message.surfaces:
            each.share_percent = shares[each.name]
            in_bed = each.name in BED_TISSUES
            each.share_of = pb.DENOMINATOR_BED if in_bed else pb.DENOMINATOR_BED_AND_PERIWOUND
    return message


def _sign_message(device: Device, assessment: Assessment, name: str) -> pb.Surface:
    sign = assessment.signs[name]
    shape = sign.patch.shape
    message = pb.Surface(
        name=name,
        evidence=device.evidence(name),
        area_px=shape.area,
        share_percent=sign.share_percent,
        share_of=pb.DENOMINATOR_PHOTO,
        confidence=sign.patch.confidence,
        cut_off=not shape.is_empty and assessment.is_cut_off(sign.patch),
    )
    convert.add_outline(message, shape)
    if assessment.scale:
        # Beyond a tilted marker's horizon there are no centimetres, but the wounds keep theirs.
        with suppress(InvalidInputError):
            message.area_cm2 = area_cm2(shape, assessment.scale)
    return message


def _scale_message(scale: Scale) -> scale_pb2.Scale:
    message = scale_pb2.Scale(
        source=f"SCALE_SOURCE_{scale.source.upper()}",
        tilt_corrected=scale.tilt_corrected,
        mm_per_pixel=scale.mm_per_pixel,
        pixel_to_mm=scale.pixel_to_mm.ravel().tolist(),
    )
    if scale.marker_corners is not None:
        convert.add_points(message.marker_corners, scale.marker_corners)
    return message


def _summary(response: pb.QuantifyResponse) -> str:
    count = len(response.wounds)
    if not count:
        whose = " in the caller's outline" * response.outline_supplied
        return f"no open wound found{whose}; injury under intact skin is not assessed"
    parts = [f"{count} open wound{'s' * (count > 1)}"]
    if response.wound.HasField("area_cm2"):
        parts[0] += f", {response.wound.area_cm2:.2f} cm²{' in all' * (count > 1)}"
    else:
        parts.append("no scale, so no centimetres")
    if response.outline_supplied:
        parts.append("outline supplied by the caller")
    if any(wound.cut_off for wound in response.wounds):
        parts.append("cut off by the frame, so the size is a lower bound")
    return "; ".join(parts)


def _sign_summary(sign: pb.Surface) -> str:
    extent = _share(sign) if sign.area_px else "not seen"
    if sign.area_cm2:
        extent = f"{'at least ' * sign.cut_off}{sign.area_cm2:.2f} cm²"
    return f"{sign.name} {extent}{_caveat(sign)}"


def _share(surface: pb.Surface) -> str:
    of_photo = surface.share_of == pb.DENOMINATOR_PHOTO
    share = round(surface.share_percent) if surface.share_percent >= 1 else "<1"
    return f"{share}%{' of the photo' * of_photo}"


def _caveat(surface: pb.Surface) -> str:
    return " (investigational)" * (surface.evidence == common_pb2.EVIDENCE_INVESTIGATIONAL)


def _add_pictures(
    request: pb.QuantifyRequest, assessment: Assessment, total: Wound, response: pb.QuantifyResponse
) -> None:
    size = assessment.photo.size
    surfaces = {surface.name: surface for surface in (response.wound, *response.surfaces)}
    if request.include_masks:
        for name, surface in surfaces.items():
            patch = assessment.signs[name].patch if name in assessment.signs else total.patch(name)
            surface.mask_png = pictures.mask_png(patch.shape, size)
    if request.include_probabilities:
        for name, scores in assessment.probabilities(
            View.whole(size, pictures.SCORE_MAP_SIDE)
        ).items():
            surfaces[name].probability_png = pictures.score_png(scores)
    if request.include_overlay:
        captions = {name: f"{name} {_share(s)}{_caveat(s)}" for name, s in surfaces.items()}
        captions[WOUND] = _summary(response).replace("²", "2") + _caveat(response.wound)
        response.overlay_jpeg = pictures.overlay_jpeg(assessment, captions)
