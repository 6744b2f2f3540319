"""Runs a bundle's segmentation networks over a photo."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from woundgauge.arrays import Floats
from woundgauge.geometry.raster import Raster, View
from woundgauge.inference.backend import Backend
from woundgauge.inference.manifest import Manifest
from woundgauge.photo import Photo
from woundgauge.quantification.views import Bounds, crop_views, frame_view, outline_view
from woundgauge.surfaces import WOUND

_LOGIT_LIMIT = 8.0  # so that neither network can overrule the other by sheer certainty
_MOST_CELLS = 640
_FEATHER = 0.08  # of a crop's side, over which its say fades in


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@dataclass(frozen=True)
class Crop:
    view: View
    logits: dict[str, Raster]


@dataclass(frozen=True)
class Networks:
    manifest: Manifest
    backend: Backend

    def outline(self, photo: Photo) -> Raster:
        """The wound's logits over the whole frame."""
        view = outline_view(photo.size, self.manifest.outline.input_side)
        return Raster.over(view, self._run("outline", photo, [view])[0, 0])

    def signs(self, photo: Photo) -> dict[str, Raster]:
        """Each sign's logits over the whole frame."""
        if not (network := self.manifest.signs):
            return {}
        view = frame_view(photo.size, network.input_side)
        (out,) = self._run("signs", photo, [view])
        return {n: Raster.over(view, v) for n, v in zip(network.surfaces, out, strict=True)}

    def crops(self, photo: Photo, wounds: Iterable[Bounds]) -> list[Crop]:
        network = self.manifest.surface
        views = crop_views(wounds, photo.size, network.input_side) if network else []
        if not network or not views:
            return []
        return [
            Crop(
                view, {n: Raster.over(view, v) for n, v in zip(network.surfaces, out, strict=True)}
            )
            for view, out in zip(views, self._run("surface", photo, views), strict=True)
        ]

    def _run(self, model: str, photo: Photo, views: list[View]) -> Floats:
        pixels = np.stack([Raster.of(photo).resampled(view, outside=0).values for view in views])
        return self.backend.run(model, pixels)


def candidates(outline: Raster, threshold: float) -> list[Bounds]:
    """The box of each place that may be a wound."""
    above = (outline.values > logit(threshold)).astype(np.uint8)
    boxes = cv2.connectedComponentsWithStats(above)[2][1:]
    corners = (outline.view.to_photo(np.array([box[:2], box[:2] + box[2:4]])) for box in boxes)
    return [tuple(pair.ravel().tolist()) for pair in corners]


def edge_view(outline: Raster, crops: list[Crop]) -> View:
    """The cells on which the wound's edge is traced."""
    if crops:
        return crops_view(crops)
    return outline.view.divided(4 * outline.view.columns, 4 * outline.view.rows)


def crops_view(crops: list[Crop]) -> View:
    """Cells as fine as the finest crop's, over every crop."""
    corners = np.reshape([crop.view.bounds for crop in crops], (-1, 2))
    (left, top), box = corners.min(axis=0), np.ptp(corners, axis=0)
    cell = max(min(crop.view.cell.min() for crop in crops), box.max() / _MOST_CELLS)
    columns, rows = np.ceil(box / cell).astype(int).tolist()
    return View(left, top, box[0], box[1], columns, rows)


def fused_wound(outline: Raster, crops: list[Crop], crop_weight: float, view: View) -> Raster:
    """The wound's logits from both networks."""
    frame = outline.resampled(view).values.clip(-_LOGIT_LIMIT, _LOGIT_LIMIT)
    close, say = blended(crops, WOUND, view, outline.view)
    return Raster(view, frame + crop_weight * say * (close - frame))


def blended(crops: list[Crop], surface: str, view: View, frame: View) -> tuple[Floats, Floats]:
    """The crops' mean logit for `surface` in each cell, and how fully crops cover it (0 to 1)."""
    total, weight = np.zeros((2, view.rows, view.columns), np.float32)
    for crop in crops:
        corners = view.from_photo(np.reshape(crop.view.bounds, (2, 2))).round().astype(int)
        start, end = corners.clip(0, (view.columns, view.rows))
        if (end <= start).any():
            continue
        part, cells = view.part(start, end)
        say = np.outer(
            _fade(crop.view, frame, part.rows, 1), _fade(crop.view, frame, part.columns, 0)
        )
        logits = crop.logits[surface].resampled(part).values.clip(-_LOGIT_LIMIT, _LOGIT_LIMIT)
        total[cells] += say * logits
        weight[cells] += say
    return total / np.maximum(weight, 1e-6), np.minimum(weight, 1)


def _fade(crop: View, frame: View, cells: int, axis: int) -> Floats:
    """A crop's say along one axis. It does not fade towards the frame's own edge."""
    rising = np.minimum((np.arange(cells, dtype=np.float32) + 0.5) / cells / _FEATHER, 1)
    gaps = np.abs(np.subtract(crop.bounds, frame.bounds))[[axis, axis + 2]] > 1
    return np.asarray(np.where(gaps[0], rising, 1) * np.where(gaps[1], rising[::-1], 1))
