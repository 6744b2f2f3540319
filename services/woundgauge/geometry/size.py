"""A shape's size in the real world."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Points
from woundgauge.geometry.scale import Scale, projected

_Z_95 = 1.96
_STAIRCASE_PX = 0.8  # the steps of a pixel mask would add about 5% to its perimeter


@dataclass(frozen=True)
class BedSize:
    perimeter_cm: float
    area_uncertainty_cm2: float | None
    length_cm: float | None
    width_cm: float | None


def area_cm2(shape: BaseGeometry, scale: Scale) -> float:
    return projected(scale.pixel_to_mm, shape).area / 100


def bed_size(bed: BaseGeometry, scale: Scale, repeatability: float) -> BedSize:
    """`repeatability` is the outline's own 95% error, as a share of its area."""
    flat = projected(scale.pixel_to_mm, bed)
    errors = [_Z_95 * (projected(plane, bed).area - flat.area) for plane in scale.deviations]
    uncertainty = math.hypot(repeatability * flat.area, *errors) / 100 or None
    perimeter = projected(scale.pixel_to_mm, bed.simplify(_STAIRCASE_PX)).length
    if shapely.get_num_geometries(flat) != 1:
        return BedSize(perimeter / 10, uncertainty, None, None)
    length, width = extents(flat, _longest_axis(flat))
    return BedSize(perimeter / 10, uncertainty, length / 10, width / 10)


def extents(shape: BaseGeometry, direction: Points) -> tuple[float, float]:
    """The greatest extents of `shape` along `direction` and at right angles to it."""
    x, y = direction / np.linalg.norm(direction)
    along, across = np.ptp(shapely.get_coordinates(shape) @ np.array([[x, -y], [y, x]]), axis=0)
    return float(along), float(across)


def _longest_axis(shape: BaseGeometry) -> Points:
    # Simplified, since the search is quadratic and a caller's outline may have many points.
    hull = shapely.get_coordinates(shape.convex_hull.simplify(1e-5 * shape.convex_hull.length))
    chords = (hull[:, None] - hull).reshape(-1, 2)
    return np.asarray(chords[np.square(chords).sum(axis=1).argmax()])
