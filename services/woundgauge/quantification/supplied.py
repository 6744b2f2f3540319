"""A caller's own outline, as polygons or as a mask."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from woundgauge.arrays import Mask, Points
from woundgauge.errors import InvalidInputError, LimitError, WoundgaugeError
from woundgauge.geometry.raster import Raster, View
from woundgauge.geometry.shapes import joined, trace, within
from woundgauge.limits import MAX_SUPPLIED_POINTS, MAX_WOUNDS
from woundgauge.photo.container import damage_is_refused, open_picture

_LEAST_AREA_PX = 4
_MOST_WINDINGS = 5
_STRIP_PIXELS = 2**18


def outline_from_polygons(
    polygons: Sequence[Sequence[Points]], size: tuple[int, int]
) -> MultiPolygon:
    """Each polygon is its outer edge, then its holes."""
    _check_complexity(len(polygons), sum(len(ring) for rings in polygons for ring in rings))
    shapes = []
    for number, rings in enumerate(polygons, 1):
        if any(len(ring) < 3 for ring in rings):
            raise _invalid(f"Polygon {number} has an edge of fewer than three points.")
        points = np.concatenate(rings)
        if not ((points >= -1) & (points <= np.add(size, 1))).all():
            raise _invalid(
                f"Polygon {number} has a point outside the upright photo of "
                f"{size[0]} x {size[1]} pixels."
            )
        # A line drawn by finger crosses itself where it closes. Untangling a scribble is slow.
        if not all(map(_is_plain, rings)):
            raise _invalid(
                f"Polygon {number} crosses itself again and again. Check its points' order."
            )
        shape = shapely.make_valid(Polygon(rings[0], rings[1:]), method="structure")
        if shape.area < _LEAST_AREA_PX:
            raise _invalid(f"Polygon {number} encloses next to nothing. Give its points in pixels.")
        shapes.append(shape)
    outline = joined(shapes)
    _check_complexity(len(outline.geoms), 0)
    return outline


def _is_plain(points: Points) -> bool:
    ring = shapely.LinearRing(points)
    return bool(ring.length <= _MOST_WINDINGS * ring.convex_hull.length or ring.is_simple)


def outline_from_mask(png: bytes, size: tuple[int, int]) -> MultiPolygon:
    try:
        with damage_is_refused():
            picture = open_picture(png)
            if picture.format != "PNG":
                raise _invalid("It is not a PNG.")
            if picture.size != size:
                raise _invalid(
                    f"It has {picture.width} x {picture.height} pixels, "
                    f"and the upright photo has {size[0]} x {size[1]}."
                )
            if picture.has_transparency_data or picture.mode == "P":  # colours, not their indices
                picture = picture.convert("RGBA")
            values = drawn = np.asarray(picture)
    except WoundgaugeError as error:
        raise type(error)("OUTLINE_INVALID", f"outline.mask_png: {error}") from None
    if values.ndim == 3:  # a drawing layer: painted where it is opaque and not black
        opaque = values[..., 3] > 127 if values.shape[2] == 4 else True
        values = values[..., :3].max(axis=2) * opaque
    inside = values > 0
    if not inside.any() and (drawn != drawn[0, 0]).any():
        raise _invalid("outline.mask_png is painted in black or faintly. Paint it opaque white.")
    if ((values != values.max()) & inside).any():
        raise _invalid(
            "outline.mask_png has more than two values, so the wound is ambiguous. "
            "Use 0 outside it and 255 inside, without smoothing."
        )
    _check_complexity(0, sum(int(np.count_nonzero(np.diff(inside, axis=a))) for a in (0, 1)))
    outline = joined(_traced_strips(inside))
    _check_complexity(len(outline.geoms), 0)
    return outline


def _traced_strips(inside: Mask) -> Iterator[MultiPolygon]:
    """Tracing takes 30 bytes a pixel. Strips share a row, and are cut along its centres."""
    rows, columns = inside.shape
    step = max(1, _STRIP_PIXELS // columns)
    for top in range(0, rows, step):
        strip = inside[top : top + step + 1].view(np.uint8)
        view = View(0, top, columns, len(strip), columns, len(strip))
        own = shapely.box(0, top + 0.5 if top else 0, columns, top + step + 0.5)
        yield within(trace(Raster(view, strip), 0.5, tolerance=0), own)


def _check_complexity(wounds: int, points: int) -> None:
    if wounds > MAX_WOUNDS or points > MAX_SUPPLIED_POINTS:
        raise LimitError(
            "OUTLINE_TOO_COMPLEX",
            f"The outline has over {MAX_WOUNDS} parts or {MAX_SUPPLIED_POINTS:,} points.",
        )


def _invalid(message: str) -> InvalidInputError:
    return InvalidInputError("OUTLINE_INVALID", message)
