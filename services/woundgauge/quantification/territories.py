"""Shares the skin out among wounds: each place belongs to the one whose edge is nearest."""

from functools import cached_property

import numpy as np
import shapely
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Floats
from woundgauge.geometry.shapes import joined, within

_SITES = 24  # along each bed's edge


class Territories:
    def __init__(self, beds: list[MultiPolygon], allowed: BaseGeometry) -> None:
        self._beds, self._allowed = beds, allowed

    def part_of(self, shape: MultiPolygon, bed: int) -> MultiPolygon:
        """What of `shape` lies in the territory of the bed with this index."""
        shape = within(shape, self._allowed)
        if len(self._beds) < 2:
            return shape
        cells, owners = self._cells
        touched = cells.query(shape, "intersects")
        own = touched[owners[touched] == bed]
        return shape if len(own) == len(touched) else within(shape, joined(cells.geometries[own]))

    @cached_property
    def _cells(self) -> tuple[shapely.STRtree, Floats]:
        """Voronoi cells and their beds. Sites on a circle can make cells overlap."""
        edges, places = shapely.boundary(self._beds)[:, None], np.arange(_SITES) / _SITES
        points = shapely.line_interpolate_point(edges, places, normalized=True)
        sites, first = np.unique(shapely.get_coordinates(points).round(1), True, axis=0)
        diagram = shapely.voronoi_polygons(
            shapely.multipoints(sites), extend_to=self._allowed, ordered=True
        )
        return shapely.STRtree(shapely.make_valid(shapely.get_parts(diagram))), first // _SITES
