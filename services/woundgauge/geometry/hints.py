"""What a caller knows of the scale, and the scales that need no marker."""

import math
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from woundgauge.errors import InvalidInputError
from woundgauge.geometry.scale import Scale
from woundgauge.photo import Photo

# The bounds are wide. They catch metres or centimetres typed for millimetres.
MarkerSide = Annotated[float, Field(ge=5, le=300)]
_FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)
_SENSOR_SHAPES = (1.3, 1.52)  # 4:3 to 3:2
_LEAST_RULER_PIXELS = 10
_TAP_ERROR = 0.002  # of the photo's long side: about two pixels of a phone's screen


class _Hint(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Point(_Hint):
    x: float = 0
    y: float = 0


class Ruler(_Hint):
    start: Point
    end: Point
    length_mm: float = Field(ge=1, le=1000)


class Camera(_Hint):
    distance_mm: float = Field(ge=20, le=5000)
    focal_length_mm: float | None = Field(None, ge=1, le=1000)
    sensor_width_mm: float | None = Field(None, ge=1, le=100)
    equivalent_focal_length_mm: float | None = Field(None, ge=10, le=1000)


class ScaleHints(_Hint):
    marker_side_mm: MarkerSide | None = None
    ruler: Ruler | None = None
    mm_per_pixel: float | None = Field(None, ge=0.0001, le=10)
    camera: Camera | None = None


def scale_without_marker(hints: ScaleHints, photo: Photo) -> Scale | None:
    if hints.ruler:
        return _from_ruler(hints.ruler, photo)
    if hints.mm_per_pixel:
        return Scale.uniform("mm_per_pixel", hints.mm_per_pixel)
    if hints.camera:
        focal_pixels = _focal_length_in_pixels(hints.camera, photo)
        return Scale.uniform("camera_distance", hints.camera.distance_mm / focal_pixels)
    return None


def _from_ruler(ruler: Ruler, photo: Photo) -> Scale:
    marks = [(point.x, point.y) for point in (ruler.start, ruler.end)]
    if not all(0 <= x <= photo.width and 0 <= y <= photo.height for x, y in marks):
        raise InvalidInputError(
            "RULER_INVALID",
            "A ruler point lies outside the upright photo of "
            f"{photo.width} x {photo.height} pixels.",
        )
    pixels = math.dist(*marks)
    if pixels < _LEAST_RULER_PIXELS:
        raise InvalidInputError(
            "RULER_INVALID",
            f"The ruler's points are under {_LEAST_RULER_PIXELS} pixels apart. "
            "Give them in pixels of the photo, and choose marks farther apart.",
        )
    error = math.sqrt(2) * _TAP_ERROR * max(photo.size) / pixels
    return Scale.uniform("ruler", ruler.length_mm / pixels, error)


def _focal_length_in_pixels(camera: Camera, photo: Photo) -> float:
    long_side, diagonal = max(photo.size), math.hypot(*photo.size)
    shape = long_side / min(photo.size)
    if camera.sensor_width_mm and camera.focal_length_mm:
        return camera.focal_length_mm / camera.sensor_width_mm * long_side
    if camera.equivalent_focal_length_mm:
        return camera.equivalent_focal_length_mm / _FULL_FRAME_DIAGONAL_MM * diagonal
    if camera.focal_length_mm:
        raise _unknown_optics("A focal length was given without a sensor width.")
    if (photo.digital_zoom or 1) > 1.01:
        raise _unknown_optics(
            "The photo was zoomed digitally, and phones differ on whether their EXIF focal length "
            "includes that."
        )
    if camera.sensor_width_mm and photo.focal_length_mm:
        pixels = photo.focal_length_mm / camera.sensor_width_mm * long_side
        whole = shape >= _SENSOR_SHAPES[0]  # 16:9 keeps the sensor's width
    elif photo.focal_length_35mm:
        pixels = photo.focal_length_35mm / _FULL_FRAME_DIAGONAL_MM * diagonal
        whole = _SENSOR_SHAPES[0] <= shape <= _SENSOR_SHAPES[1]
    else:
        raise _unknown_optics("The photo's EXIF data does not give the camera's angle of view.")
    if not whole:
        raise _unknown_optics(
            "The photo is neither 4:3 nor 3:2, so it is a crop of the sensor, which its EXIF "
            "data may not describe."
        )
    return pixels


def _unknown_optics(cause: str) -> InvalidInputError:
    return InvalidInputError(
        "CAMERA_UNKNOWN",
        f"{cause} A distance needs a 35 mm-equivalent focal length, or a sensor width and a focal "
        "length. Give one of these, or use a marker.",
    )
