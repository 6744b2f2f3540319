"""Labelme: one JSON file for each photo."""

import base64
import io
from functools import partial
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from woundgauge.arrays import Mask, Points
from woundgauge_verification.datasets.formats import drawing
from woundgauge_verification.datasets.formats.drawing import Bitmap, Drawing, Shape
from woundgauge_verification.datasets.label import Size

# Labelme gives lines and points an area when it makes masks.
_LINE_WIDTH_PX, _POINT_RADIUS_PX = 10, 5


def read(export: dict[str, Any]) -> Drawing:
    if export.get("imageWidth"):
        size = drawing.stated_size(export["imageWidth"], export["imageHeight"])
    else:  # files from before version 3 give only the picture itself
        size = drawing.stated_size(*_picture(export["imageData"]).size)
    return Drawing(str(export["imagePath"]), size, [_shape(s, size) for s in export["shapes"]])


def _shape(shape: dict[str, Any], size: Size) -> Shape:
    label, points = str(shape["label"]), drawing.as_points(shape["points"])
    match shape.get("shape_type") or "polygon":
        case "polygon" | "oriented_rectangle":
            return drawing.polygon(label, points)
        case "rectangle":
            return drawing.rectangle(label, [*points.min(0), *points.max(0) + 1])
        case "circle":
            return Bitmap(label, partial(_disc, points[0], np.hypot(*points[1] - points[0]), size))
        case "point":
            return Bitmap(label, partial(_disc, points[0], _POINT_RADIUS_PX, size))
        case "line" | "linestrip":
            return Bitmap(label, partial(_stroke, points, size))
        case "mask":
            patch = np.asarray(_picture(shape["mask"]).convert("L")) > 0
            left, top = map(int, points[0])
            return Bitmap(label, partial(drawing.placed, patch, left, top, size))
        case unknown:
            raise ValueError(f"Labelme's shape {unknown!r} cannot be read")


def _picture(encoded: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(encoded)))


def _disc(centre: Points, radius: float, size: Size) -> Mask:
    if radius > 10 * max(size):  # Pillow would take minutes over it
        raise ValueError("a circle is far larger than its photo")
    canvas = Image.new("1", size)
    ImageDraw.Draw(canvas).circle(centre.tolist(), radius, 1, 1)
    return np.asarray(canvas)


def _stroke(points: Points, size: Size) -> Mask:
    canvas = Image.new("1", size)
    ImageDraw.Draw(canvas).line(points.ravel().tolist(), 1, _LINE_WIDTH_PX)
    return np.asarray(canvas)
