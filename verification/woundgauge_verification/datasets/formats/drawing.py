"""Labelled shapes on one photo, and their pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from woundgauge.arrays import Mask, Points
from woundgauge.errors import LimitError
from woundgauge.limits import check_photo_pixels
from woundgauge_verification.datasets.label import Size, resize_mask

_FARTHEST_PX = 1e6


@dataclass(frozen=True)
class Polygon:
    label: str
    points: Points


@dataclass(frozen=True)
class Bitmap:
    label: str
    decode: Callable[[], Mask]  # the size of the drawing; not held, since it may be large


@dataclass(frozen=True)
class Arealess:
    """A point or an open line."""

    label: str
    kind: str


Shape = Polygon | Bitmap | Arealess


@dataclass(frozen=True)
class Drawing:
    photo: str
    size: Size | None  # where the tool states it
    shapes: list[Shape]
    scalable: bool = False  # the tool stores shares of the frame, which fit a resized photo
    author: str = ""

    def fits(self, size: Size) -> bool:
        if self.size and self.scalable:
            return abs(self.size[0] * size[1] / (self.size[1] * size[0]) - 1) < 0.02
        return self.size in (None, size)

    def paint(self, shapes: Sequence[Shape], size: Size) -> Mask:
        scale = np.divide(size, self.size or size)
        canvas = Image.new("1", size)
        painted = np.zeros(size[::-1], bool)
        for shape in shapes:
            if isinstance(shape, Arealess):
                raise ValueError(
                    f"in {self.photo}, {shape.label!r} is a {shape.kind}, which has no area; "
                    "draw it as a polygon"
                )
            if isinstance(shape, Bitmap):
                painted |= resize_mask(shape.decode(), size)
            else:
                ImageDraw.Draw(canvas).polygon((shape.points * scale).ravel().tolist(), 1, 1)
        return np.asarray(painted | np.asarray(canvas))


def stated_size(width: Any, height: Any) -> Size:
    size = int(width), int(height)
    if min(size) < 1:
        raise ValueError(f"a photo is said to be {width} x {height} pixels")
    try:
        check_photo_pixels(*size)
    except LimitError as error:
        raise ValueError(error.message) from error
    return size


def as_points(values: Any) -> Points:
    points = np.array(values, float).reshape(-1, 2)
    if not (np.abs(points) < _FARTHEST_PX).all():
        raise ValueError("a shape has a point that is not a number, or is far outside any photo")
    return points


def polygon(label: str, points: Any) -> Shape:
    corners = as_points(points)
    return Polygon(label, corners) if len(corners) > 2 else Arealess(label, "line")


def rectangle(label: str, box: Sequence[float], degrees: float = 0, pivot: Any = None) -> Shape:
    """`box` is left, top, right, bottom. It turns clockwise about `pivot`, or its centre."""
    left, top, right, bottom = box
    # The last row and column of pixels lie inside the box, not on its far edges.
    right, bottom = max(left, right - 1), max(top, bottom - 1)
    corners = as_points([(left, top), (right, top), (right, bottom), (left, bottom)])
    return polygon(label, _turned(corners, corners.mean(0) if pivot is None else pivot, degrees))


def ellipse(label: str, centre: Any, radii: Any, degrees: float = 0) -> Shape:
    angles = np.linspace(0, 2 * np.pi, 180, endpoint=False)
    edge = as_points(centre) + as_points(radii) * np.c_[np.cos(angles), np.sin(angles)]
    return polygon(label, _turned(edge, as_points(centre), degrees))


def placed(patch: Mask, left: int, top: int, size: Size) -> Mask:
    canvas = Image.new("1", size)
    canvas.paste(Image.fromarray(patch), (left, top))
    return np.asarray(canvas)


def _turned(points: Points, pivot: Any, degrees: float) -> Points:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned: Points = (points - pivot) @ np.array([[cos, sin], [-sin, cos]]) + pivot
    return turned


def from_runs(lengths: Sequence[int], size: Size) -> Mask:
    """Runs of pixels, row by row, that are in turn outside and inside."""
    if min(lengths) < 0 or sum(lengths) != size[0] * size[1]:
        raise ValueError("a mask's run lengths do not add up to its size")
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(size[::-1])
