"""From the photo's pixels to millimetres in the wound's plane."""

from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Floats, Points
from woundgauge.errors import InvalidInputError

Source = Literal["marker", "ruler", "mm_per_pixel", "camera_distance"]
Shape = TypeVar("Shape", bound=BaseGeometry)


@dataclass(frozen=True)
class Scale:
    source: Source
    mm_per_pixel: float
    pixel_to_mm: Floats  # a homography
    # `pixel_to_mm` with each independent error in turn at one standard deviation.
    deviations: tuple[Floats, ...] = ()
    marker_corners: Points | None = None

    @classmethod
    def uniform(cls, source: Source, mm_per_pixel: float, relative_error: float = 0) -> "Scale":
        exact, off = (np.diag([1, 1, 0]) * mm_per_pixel * f for f in (1, 1 + relative_error))
        exact[2, 2] = off[2, 2] = 1
        return cls(source, mm_per_pixel, exact, (off,) if relative_error else ())

    @property
    def tilt_corrected(self) -> bool:
        return self.source == "marker"


def project(homography: Floats, points: Points) -> Points:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    if (mapped[..., 2] <= 0).any():
        raise InvalidInputError(
            "MARKER_NOT_IN_PLANE",
            "The wound cannot lie in the marker's plane. Lay the marker flat beside the wound.",
        )
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def projected(homography: Floats, shape: Shape) -> Shape:
    return shapely.transform(shape, lambda points: project(homography, points))
