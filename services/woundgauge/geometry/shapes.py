"""Between rasters and polygons.

A finding is a polygon. Its area, its outline and its mask all come from it, so they agree.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any, cast

import contourpy
import cv2
import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Pixels, Points
from woundgauge.geometry.raster import Raster, View

NOTHING = MultiPolygon()
# `contour_generator` spends longer on masked arrays than on a small shape's contour.
_contours = partial(
    contourpy.SerialContourGenerator,
    corner_mask=False,
    line_type=contourpy.LineType.Separate,
    fill_type=contourpy.FillType.ChunkCombinedOffsetOffset,
    quad_as_tri=False,
    z_interp=contourpy.ZInterp.Linear,
)


def trace(raster: Raster, level: float, tolerance: float = 0.1) -> MultiPolygon:
    """Where `raster` is above `level`, located to `tolerance` of a cell."""
    left, top, columns, rows = cv2.boundingRect((raster.values > level).view(np.uint8))
    if not rows:
        return NOTHING
    # One more cell all round. At the raster's border that repeats the edge, which lets a shape
    # reach the border, half a cell past the last centre.
    down, across = np.arange(top - 1, top + rows + 1), np.arange(left - 1, left + columns + 1)
    values = raster.values.take(down, 0, mode="clip").take(across, 1, mode="clip")
    x, y = np.empty((2, *values.shape))
    x[:], y[:] = across + 0.5, down[:, None] + 0.5
    contours = _contours(x, y, values, None)  # type: ignore[arg-type]
    (points,), (rings,), (parts,) = cast(Any, contours.filled(level, np.inf))
    cells = points.clip(0, raster.values.shape[::-1])
    offsets = [np.asarray(each, int) for each in (rings, parts, (0, len(parts) - 1))]
    (shape,) = shapely.from_ragged_array(
        shapely.GeometryType.MULTIPOLYGON, raster.view.to_photo(cells), offsets
    )
    shape = shapely.simplify(shape, tolerance * raster.view.cell.min(), preserve_topology=False)
    return as_multipolygon(
        shape if shape.is_valid else shapely.make_valid(shape, method="structure")
    )


def as_multipolygon(shape: BaseGeometry, least_area: float = 0) -> MultiPolygon:
    """The parts of `shape` larger than `least_area`.

    Shapes that touch leave stray lines and points, on which the next overlay would fail.
    """
    parts = np.array([shape]) if isinstance(shape, Polygon) else shapely.get_parts(shape)
    if isinstance(shape, shapely.GeometryCollection):
        parts = shapely.get_parts(parts)
    parts = parts[shapely.area(parts) > least_area]
    return cast(MultiPolygon, shapely.multipolygons(parts)) if len(parts) else NOTHING


def joined(shapes: Iterable[BaseGeometry]) -> MultiPolygon:
    return as_multipolygon(shapely.union_all(list(shapes)))


def within(shape: BaseGeometry, region: BaseGeometry, least_area: float = 0) -> MultiPolygon:
    # The test is far quicker than the overlay, and mostly spares it.
    inside = shape if shapely.covers(region, shape) else shapely.intersection(shape, region)
    return as_multipolygon(inside, least_area)


def without(shape: BaseGeometry, *regions: BaseGeometry, least_area: float = 0) -> MultiPolygon:
    for index in np.flatnonzero(shapely.intersects(shape, regions)):
        shape = as_multipolygon(shapely.difference(shape, regions[index]))
    return as_multipolygon(shape, least_area)


def ring_points(shape: BaseGeometry) -> list[Points]:
    """Each outer and inner edge, with its first point repeated at its end."""
    if isinstance(shape, Polygon) and shape and not shapely.get_num_interior_rings(shape):
        return [shapely.get_coordinates(shape)]
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shape))]


def paint(shape: BaseGeometry, view: View) -> Pixels:
    """255 in the cells whose centre lies in `shape`, and 0 in the rest.

    OpenCV and Pillow also fill every cell that the edge touches, which inflates a small wound.
    """
    switches = [np.zeros(0, int)]
    for ring in ring_points(shape):
        x, y = (view.from_photo(ring) - 0.5).T
        first_rows = np.ceil(y).clip(0, view.rows).astype(int)
        crossed = np.abs(np.diff(first_rows))
        edge = np.repeat(np.arange(len(crossed)), crossed)
        row = np.minimum(first_rows[edge], first_rows[edge + 1])
        row += np.arange(len(edge)) - (np.cumsum(crossed) - crossed)[edge]
        column = x[edge] + (row - y[edge]) * np.diff(x)[edge] / np.diff(y)[edge]
        switches.append(row * view.columns + np.ceil(column).clip(0, view.columns).astype(int))
    runs = np.diff(np.sort(np.concatenate(switches)), prepend=0, append=view.rows * view.columns)
    levels = (np.arange(len(runs)) % 2 * 255).astype(np.uint8)
    return np.repeat(levels, runs).reshape(view.rows, view.columns)
