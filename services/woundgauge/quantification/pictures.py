"""Masks, score maps and the overlay."""

import io
from functools import lru_cache
from itertools import cycle

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from shapely import MultiPolygon, Polygon

from woundgauge.arrays import Floats, Pixels
from woundgauge.geometry.raster import Raster, View
from woundgauge.geometry.shapes import paint, ring_points
from woundgauge.quantification.assessment import Assessment
from woundgauge.surfaces import COLOURS, SIGN_COLOURS, WOUND

SCORE_MAP_SIDE = 1024
_OVERLAY_SIDE = 1024
_OTHER_COLOUR = (160, 200, 200)
_SUBPIXEL_BITS = 4
_UNFILTERED = (cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE)  # quicker on flat pictures


def mask_png(shape: MultiPolygon, size: tuple[int, int]) -> bytes:
    return _empty_png(size) if shape.is_empty else _png(paint(shape, View.whole(size)))


def score_png(scores: Floats) -> bytes:
    return _png((scores * 65535).round().astype(np.uint16))


def overlay_jpeg(assessment: Assessment, captions: dict[str, str]) -> bytes:
    """Edges only, so that the tissue stays visible. `captions` names each surface in the legend."""
    photo = assessment.photo
    columns, rows = (max(1, round(side * _OVERLAY_SIDE / max(photo.size))) for side in photo.size)
    view = View(0, 0, *photo.size, columns, rows)
    pixels = Raster.of(photo).resampled(view).values
    total = assessment.total()
    shapes = {name: sign.patch.shape for name, sign in assessment.signs.items()}
    colours = COLOURS | dict(zip(shapes, cycle(SIGN_COLOURS)))
    shapes |= {name: patch.shape for name, patch in {**total.surfaces, WOUND: total.bed}.items()}
    if assessment.scale and assessment.scale.marker_corners is not None:
        shapes["marker"] = MultiPolygon([Polygon(assessment.scale.marker_corners)])
    legend: list[tuple[str, tuple[int, int, int]]] = []
    for name, shape in shapes.items():
        colour = colours.get(name, _OTHER_COLOUR)
        rings = [(view.from_photo(ring) - 0.5) * 2**_SUBPIXEL_BITS for ring in ring_points(shape)]
        lines = [ring.round().astype(np.int32) for ring in rings]
        cv2.polylines(pixels, lines, True, colour, 2, cv2.LINE_AA, _SUBPIXEL_BITS)
        if lines or name == WOUND:
            legend.insert(0 if name == WOUND else len(legend), (captions.get(name, name), colour))
    picture = Image.new("RGB", (max(columns, 480), rows + 8 + 22 * len(legend)))
    picture.paste(Image.fromarray(pixels))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(17)
    for row, (caption, colour) in enumerate(legend):
        draw.text((8, rows + 4 + 22 * row), caption, colour, font)
    for number, wound in enumerate(assessment.wounds, 1):
        x, y = np.maximum(view.from_photo(np.array(wound.bed.shape.bounds[:2])) - 16, 2)
        draw.text((x, y), str(number), COLOURS[WOUND], font, stroke_width=2, stroke_fill="black")
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=88, subsampling=0)
    return file.getvalue()


@lru_cache(maxsize=4)
def _empty_png(size: tuple[int, int]) -> bytes:
    return _png(np.zeros(size[::-1], np.uint8))


def _png(values: Pixels) -> bytes:
    return cv2.imencode(".png", values, _UNFILTERED)[1].tobytes()
