"""What the networks are shown. Training draws its crops by the same rule."""

from collections.abc import Iterable

import numpy as np

from woundgauge.geometry.raster import View
from woundgauge.limits import MAX_WOUNDS

Bounds = tuple[float, float, float, float]  # left, top, right, bottom
_MOST_STRETCH, _MOST_ENLARGEMENT = 4 / 3, 1.5
_LEAST_CROP_PIXELS = 128  # a smaller crop shows no more detail, only less of the skin around


def crop_extent(wound_span: float, frame_span: float) -> float:
    """The side of the crop that shows a wound with the skin around it."""
    return min(max(1.7 * wound_span + 0.1 * frame_span, _LEAST_CROP_PIXELS), frame_span)


def frame_view(size: tuple[int, int], side: int) -> View:
    return _view((0, 0, *size), size, side)


def outline_view(size: tuple[int, int], side: int) -> View:
    """A small photo is padded: enlarged further, it is too soft for its wound to be noticed."""
    view = frame_view(size, side)
    padding = side / _MOST_ENLARGEMENT / max(size)
    if padding <= 1:
        return view
    width, height = padding * view.width, padding * view.height
    return View((size[0] - width) / 2, (size[1] - height) / 2, width, height, side, side)


def crop_views(wounds: Iterable[Bounds], size: tuple[int, int], side: int) -> list[View]:
    """A crop for each wound, but for those that a larger one's crop shows well enough."""
    views: list[View] = []
    for wound in sorted(wounds, key=_span, reverse=True):
        own = _view(wound, size, side)
        if not any(view.width < 1.8 * own.width and _shows(view, wound, size) for view in views):
            views.append(own)
        if len(views) == MAX_WOUNDS:
            break
    return views


def _shows(view: View, wound: Bounds, size: tuple[int, int]) -> bool:
    """Whether the wound, with a margin where the photo has one, lies in the view."""
    margin, (left, top, right, bottom) = 0.1 * view.width, view.bounds
    return (
        max(wound[0] - margin, 0) >= left
        and max(wound[1] - margin, 0) >= top
        and min(wound[2] + margin, size[0]) <= right + 1e-6
        and min(wound[3] + margin, size[1]) <= bottom + 1e-6
    )


def _span(wound: Bounds) -> float:
    return max(wound[2] - wound[0], wound[3] - wound[1])


def _view(wound: Bounds, size: tuple[int, int], side: int) -> View:
    """Kept inside the photo by shifting it, then by stretching it a little, then padded."""
    extent = crop_extent(_span(wound), max(size))
    box = np.clip(size, extent / _MOST_STRETCH, extent)
    middle, slack = np.divide(size, 2), np.maximum(size - box, 0) / 2
    centre = np.reshape(wound, (2, 2)).mean(axis=0).clip(middle - slack, middle + slack)
    (left, top), (width, height) = (centre - box / 2).tolist(), box.tolist()
    return View(left, top, width, height, side, side)
