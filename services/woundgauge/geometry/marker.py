"""Finds ArUco markers and fits each one's plane."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Floats, Pixels, Points
from woundgauge.errors import InvalidInputError
from woundgauge.geometry.raster import Raster, View
from woundgauge.geometry.scale import Scale, project
from woundgauge.photo import Photo

_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
_CELLS = 6  # the black square; in a marker's own coordinates it spans -3 to 3
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
_SEARCH_SIDES = (1024, 2048, 384)  # the usual case first, then a tiny marker, then a huge one
_REACH = 0.4  # cells to either side of an edge
_WORST_FIT = 0.08  # cells
# Neighbouring samples of an edge share their errors, so the fit's own covariance is too small.
_ERROR_INFLATION = 3.0
_SIZE_DISAGREEMENT = 1.5


@dataclass(frozen=True)
class Marker:
    cells_to_photo: Floats
    deviations: tuple[Floats, ...]

    @property
    def corners(self) -> Points:
        return project(self.cells_to_photo, _SQUARE * _CELLS / 2)

    @property
    def side_px(self) -> float:
        return float(np.sqrt(Polygon(self.corners).area))

    @property
    def paper(self) -> Polygon:
        """The black square with half a cell of its white margin."""
        return Polygon(project(self.cells_to_photo, _SQUARE * (_CELLS + 1) / 2))


def marker_pattern(marker_id: int) -> Pixels:
    """The marker's cells, 0 or 255, within one cell of white margin."""
    return np.pad(_DICTIONARY.generateImageMarker(marker_id, _CELLS), 1, constant_values=255)


def find_markers(photo: Photo) -> list[Marker]:
    grey = Raster.over(View.whole(photo.size), cv2.cvtColor(photo.pixels, cv2.COLOR_RGB2GRAY))
    detector = cv2.aruco.ArucoDetector(_DICTIONARY)
    for side in _SEARCH_SIDES:
        search = grey.resampled(View.whole(photo.size, side))
        quads, ids, _ = detector.detectMarkers(search.values)
        fits = [
            _fit(grey, search.view.to_photo(quad.reshape(4, 2) + 0.5), int(ids.flat[index]))
            for index, quad in enumerate(quads)
        ]
        if markers := [marker for marker in fits if marker]:
            break
    else:
        raise InvalidInputError(
            "MARKER_NOT_FOUND",
            "No ArUco DICT_4X4_50 marker was found. Lay it flat beside the wound, with all of its "
            "black square and white margin in view, in focus and free of glare.",
        )
    sides = [marker.side_px for marker in markers]
    if max(sides) > _SIZE_DISAGREEMENT * min(sides):
        raise InvalidInputError(
            "MARKER_AMBIGUOUS",
            "The photo shows markers of different sizes. Keep only the one by the wound in view.",
        )
    return markers


def marker_scale(markers: list[Marker], side_mm: float, wound: BaseGeometry) -> Scale:
    """The plane of the marker nearest to `wound`."""
    marker = markers[0]
    if not wound.is_empty:
        marker = min(markers, key=lambda each: wound.distance(Point(each.corners.mean(axis=0))))
    cells_to_mm = np.diag([side_mm / _CELLS, side_mm / _CELLS, 1])
    exact, *off = (
        cells_to_mm @ np.linalg.inv(plane) for plane in (marker.cells_to_photo, *marker.deviations)
    )
    return Scale("marker", side_mm / marker.side_px, exact, tuple(off), marker.corners)


def _fit(grey: Raster, corners: Points, marker_id: int) -> Marker | None:
    """Refine the detector's corners by least squares on every black-to-white edge of the pattern.

    Blur and exposure move all edges towards the black or the white. The inner edges face both
    ways, so the fit can tell that from a change of size, which four corners cannot.
    """
    plane = cv2.getPerspectiveTransform(_SQUARE * _CELLS / 2, corners.astype(np.float32))
    places, normals = _edges(marker_id)
    (x, y), (across, down) = places.T, normals.T
    outward = across * x + down * y
    terms = [across * x, across * y, across, down * x, down * y, down, -outward * x, -outward * y]
    design = np.column_stack([*terms, np.ones_like(x)])
    for _ in range(5):
        offsets, contrast = _edge_offsets(grey, plane, places, normals)
        clear = contrast > 0.3 * np.median(contrast)  # leaves out glare
        if np.median(contrast) < 10 or clear.mean() < 0.8:
            return None
        change = np.linalg.lstsq(design[clear], offsets[clear])[0]
        plane = plane @ _small_homography(change)
    misfit = np.std((design @ change - offsets)[clear])
    if misfit > _WORST_FIT:
        return None
    spread = np.linalg.cholesky(np.linalg.inv(design[clear].T @ design[clear])[:8, :8])
    errors = spread.T * misfit * _ERROR_INFLATION
    return Marker(plane, tuple(plane @ _small_homography(error) for error in errors))


def _small_homography(change: Floats) -> Floats:
    return np.asarray(np.eye(3) + np.append(change[:8], 0).reshape(3, 3))


@cache
def _edges(marker_id: int) -> tuple[Points, Points]:
    """Places on the edges between unlike cells, and the direction of the white side at each."""
    pattern, places, normals = marker_pattern(marker_id), [], []
    for axis, normal in ((1, np.array([1, 0])), (0, np.array([0, 1]))):
        steps = np.sign(np.diff(pattern.astype(int), axis=axis))
        for row, column in zip(*np.nonzero(steps), strict=True):
            middle = np.array([column, row]) + 0.5 + normal / 2 - len(pattern) / 2
            for along in np.linspace(-0.25, 0.25, 5):
                places.append(middle + along * normal[::-1])
                normals.append(normal * steps[row, column])
    return np.array(places), np.array(normals)


def _edge_offsets(
    grey: Raster, plane: Floats, places: Points, normals: Points
) -> tuple[Floats, Floats]:
    """How far towards the white each edge truly lies, in cells, and its contrast."""
    count = 48
    steps = ((np.arange(count) + 0.5) / count * 2 - 1) * _REACH
    lines = project(plane, places[:, None] + steps[:, None] * normals[:, None])
    profiles = grey.at(lines)
    black, white = profiles[:, :8].mean(axis=1), profiles[:, -8:].mean(axis=1)
    whiteness = (profiles.mean(axis=1) - black) / np.maximum(white - black, 1)
    return _REACH * (1 - 2 * whiteness.clip(0, 1)), white - black
