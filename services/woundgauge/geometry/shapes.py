"""Between rasters and polygons.

A finding is a polygon. Its area, its outline and its mask all come from it, so they agree.
"""

from collections.abc import Iterable
from typing import Any, cast

import contourpy
import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Pixels, Points
from woundgauge.geometry.raster import Raster, View

NOTHING = MultiPolygon()


def trace(raster: Raster, level: float, tolerance: float = 0.1) -> MultiPolygon:
    """Where `raster` is above `level`, located to `tolerance` of a cell."""
    above = raster.values > level
    rows, columns = np.flatnonzero(above.any(axis=1)), np.flatnonzero(above.any(axis=0))
    if not len(rows):
        return NOTHING
    top, left = max(0, rows[0] - 1), max(0, columns[0] - 1)
    values = raster.values[top : rows[-1] + 2, left : columns[-1] + 2]
    # Repeating the edge lets a shape reach the raster's border, half a cell past the last centre.
    contours = contourpy.contour_generator(
        z=np.pad(values, 1, "edge"), fill_type="ChunkCombinedOffsetOffset", corner_mask=False
    )
    (points,), (rings,), (parts,) = cast(Any, contours.filled(level, np.inf))
    cells = (points + np.array([left - 0.5, top - 0.5])).clip(0, raster.values.shape[::-1])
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
    return as_multipolygon(shapely.intersection(shape, region), least_area)


def without(shape: BaseGeometry, region: BaseGeometry) -> MultiPolygon:
    return as_multipolygon(shapely.difference(shape, region))


def ring_points(shape: BaseGeometry) -> list[Points]:
    """Each outer and inner edge, with its first point repeated at its end."""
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
