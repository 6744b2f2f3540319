"""Grids of values that know where they lie in the upright photo."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from woundgauge.arrays import Floats, Points
from woundgauge.photo import Photo


@dataclass(frozen=True)
class View:
    """A box of the photo, in the photo's pixels, divided into `columns` x `rows` cells."""

    left: float
    top: float
    width: float
    height: float
    columns: int
    rows: int

    @classmethod
    def whole(cls, size: tuple[int, int], longest: int | None = None) -> "View":
        """All of a photo, in at most `longest` cells each way."""
        shrink = min(1.0, longest / max(size)) if longest else 1.0
        columns, rows = (max(1, round(side * shrink)) for side in size)
        return cls(0, 0, *size, columns, rows)

    @cached_property
    def origin(self) -> Points:
        return np.array([self.left, self.top])

    @cached_property
    def cell(self) -> Points:
        return np.array([self.width / self.columns, self.height / self.rows])

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.left + self.width, self.top + self.height

    def divided(self, columns: int, rows: int) -> "View":
        return View(self.left, self.top, self.width, self.height, columns, rows)

    def part(self, start: Points, end: Points) -> tuple["View", tuple[slice, slice]]:
        """The cells from one corner to another, and their index in an array of all cells."""
        (column, row), (end_column, end_row) = start.tolist(), end.tolist()
        (left, top), (width, height) = self.to_photo(start), (end - start) * self.cell
        part = View(left, top, width, height, end_column - column, end_row - row)
        return part, np.s_[row:end_row, column:end_column]

    def around(self, other: "View", margin: int) -> tuple["View", tuple[slice, slice]]:
        """The part that holds `other` and `margin` more cells, or else the cells nearest to it."""
        corners = self.from_photo(np.reshape(other.bounds, (2, 2)))
        size = np.array([self.columns, self.rows])
        start = (corners[0] - margin).clip(0, size - 1).astype(int)
        return self.part(start, (corners[1] + margin).clip(start + 1, size).astype(int))

    def to_photo(self, points: Points) -> Points:
        return np.asarray(points * self.cell + self.origin)

    def from_photo(self, points: Points) -> Points:
        return np.asarray((points - self.origin) / self.cell)


@dataclass(frozen=True)
class Raster:
    view: View
    values: Floats  # rows x columns, with up to four channels

    @classmethod
    def of(cls, photo: Photo) -> "Raster":
        return cls.over(View.whole(photo.size), photo.pixels)

    @classmethod
    def over(cls, view: View, values: Floats) -> "Raster":
        """`values`, of any resolution, spread over the box of `view`."""
        return cls(view.divided(values.shape[1], values.shape[0]), values)

    def resampled(self, view: View, outside: float | None = None) -> "Raster":
        """The values in the cells of `view`. Beyond this raster: `outside`, or its edge's."""
        part, cells = self.view.around(view, 4)
        source = Raster(part, self.values[cells])
        while (view.cell / source.view.cell).prod() > 2.5 and min(source.values.shape[:2]) > 1:
            rows, columns = source.values.shape[:2]  # halved, or plain interpolation would alias
            source = Raster.over(source.view, cv2.resize(source.values, (columns // 2, rows // 2)))
        step = view.cell / source.view.cell
        first = source.view.from_photo(view.origin) + step / 2 - 0.5
        values = cv2.warpAffine(
            source.values,
            np.column_stack([np.diag(step), first]),
            (view.columns, view.rows),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT,
            borderValue=(outside or 0,) * 4,
        )
        return Raster(view, values)

    def at(self, points: Points) -> Floats:
        """The values at `points` of the photo: a list of them, or rows of them."""
        cells = (self.view.from_photo(points) - 0.5).astype(np.float32)
        rows = cells if cells.ndim == 3 else cells[None]
        values = cv2.remap(self.values, rows, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.reshape(values, points.shape[:-1])
