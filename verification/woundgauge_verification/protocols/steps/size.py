"""Steps about size in the real world, on synthetic scenes whose truth is exact."""

import math
from typing import Any

import cv2
import numpy as np
from pytest_bdd import parsers, then, when

from woundgauge import Client, WoundgaugeError
from woundgauge.phantom import draw_phantom
from woundgauge.v1.quantification_pb2 import QuantifyResponse
from woundgauge_verification.protocols.bench import answer
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.scenes import scene, scene_pixels
from woundgauge_verification.protocols.scoring import Outcome, encoded, found_mask

# Each of these makes a pixel of the 1024 x 768 scene 0.1 mm wide, or 0.2 mm from twice as far.
_SCALES: dict[str, dict[str, Any]] = {
    "no scale": {},
    "a marker": {"marker_side_mm": 20},
    "a pixel's size": {"mm_per_pixel": 0.1},
    "a ruler": {
        "ruler": {"start": {"x": 10, "y": 10}, "end": {"x": 310, "y": 410}, "length_mm": 50}
    },
    "a distance alone": {"camera": {"distance_mm": 100}},
    "a distance and a sensor": {
        "camera": {"distance_mm": 100, "focal_length_mm": 5, "sensor_width_mm": 5.12}
    },
    "twice that distance": {
        "camera": {"distance_mm": 200, "focal_length_mm": 5, "sensor_width_mm": 5.12}
    },
    "a 35 mm equivalent": {
        "camera": {"distance_mm": 100, "equivalent_focal_length_mm": math.hypot(36, 24) / 1.28}
    },
}
_CENTIMETRES = ("area_cm2", "area_uncertainty_cm2", "perimeter_cm", "length_cm", "width_cm")


def outline_through(*corners: tuple[float, float]) -> dict[str, Any]:
    return {"polygons": [{"points": [{"x": x, "y": y} for x, y in corners]}]}


@then("for synthetic scenes of known size, the marker's area for the true mask meets the limit:")
def marker_area(client: Client, record: Record, datatable: list[list[str]]) -> None:
    rows: list[tuple[Any, ...]] = []
    for seed, cells in enumerate(datatable[1:]):
        tilt, azimuth, turn = map(float, cells)
        phantom = draw_phantom(tilt, azimuth, marker_turn_degrees=turn, seed=seed)
        reply = client.quantify(
            phantom.jpeg,
            scale={"marker_side_mm": phantom.marker_side_mm},
            outline={"mask_png": encoded(phantom.mask)},
        )
        area, doubt = reply.wound.area_cm2, reply.wound.area_uncertainty_cm2
        rows.append((*cells, phantom.area_cm2, area, doubt, abs(area / phantom.area_cm2 - 1)))
        record.expect(
            reply.scale.tilt_corrected and doubt > 0,
            f"At {tilt:.0f} degrees, the reply is corrected for tilt and has an uncertainty.",
        )
    columns = (*datatable[0], "True cm²", "Measured cm²", "Uncertainty cm²", "Relative error")
    record.table("Area from the marker, on synthetic scenes", columns, rows)
    record.judge("area_error", "Largest relative error, synthetic", max(row[-1] for row in rows))


@when(
    parsers.parse("the caller outlines a rhombus of 400 by 300 pixels and gives {scale}"),
    target_fixture="outcome",
)
def send_rhombus(client: Client, scale: str) -> Outcome:
    rhombus = outline_through((100, 380), (300, 230), (500, 380), (300, 530))
    return answer(client.quantify, scene().jpeg, scale=_SCALES[scale], outline=rhombus)


@when("the caller names a marker that is not in the photo", target_fixture="outcome")
def send_without_marker(client: Client) -> Outcome:
    left_half = encoded(scene_pixels()[:, :512], "JPEG", quality=90)
    return answer(client.quantify, left_half, scale=_SCALES["a marker"] | _SCALES["a pixel's size"])


def _reply(outcome: Outcome) -> QuantifyResponse:
    if isinstance(outcome, WoundgaugeError):
        raise outcome
    return outcome


@then(parsers.parse("its area, perimeter, length and width are those of pixels of {mm:g} mm"))
def sizes_follow(record: Record, outcome: Outcome, mm: float) -> None:
    bed, cm = _reply(outcome).wounds[0].bed, mm / 10
    measured = (bed.area_cm2, bed.perimeter_cm, bed.length_cm, bed.width_cm)
    true = (60_000 * cm**2, 1000 * cm, 400 * cm, 300 * cm)
    record.judge("error", "Largest relative error", float(abs(np.divide(measured, true) - 1).max()))


@then("the reply says that the scale is not corrected for tilt")
def not_tilt_corrected(record: Record, outcome: Outcome) -> None:
    scale = _reply(outcome).scale
    stated = scale.source and scale.HasField("tilt_corrected") and not scale.tilt_corrected
    record.expect(stated, "The reply names the scale's source, and says it is not corrected.")


@then("the reply has pixels and no centimetres")
def no_centimetres(record: Record, outcome: Outcome) -> None:
    reply = _reply(outcome)
    surfaces = (reply.wound, *reply.surfaces, *(wound.bed for wound in reply.wounds))
    given = [field.name for surface in surfaces for field, _ in surface.ListFields()]
    record.expect(reply.wound.area_px > 0, "The area is given in pixels.")
    record.expect(not set(given) & set(_CENTIMETRES), "No field in centimetres is present.")


@then("an outline drawn around both wound and marker leaves the marker out")
def marker_left_out(client: Client, record: Record) -> None:
    around = outline_through((20, 20), (1000, 20), (1000, 750), (20, 750))
    reply = client.quantify(
        scene().jpeg, scale=_SCALES["a marker"], outline=around, include_masks=True
    )
    found = found_mask(reply)
    assert found is not None
    corners = np.array([(point.x, point.y) for point in reply.scale.marker_corners], np.int32)
    marker = cv2.fillPoly(np.zeros(found.shape, np.uint8), [corners], 1) > 0
    record.expect(found.any() and not found[marker].any(), "No pixel of the marker is wound.")
