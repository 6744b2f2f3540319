"""Scores to shapes that add up: tissues within their wound's bed, the others around it."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Floats
from woundgauge.geometry.raster import Raster
from woundgauge.geometry.scale import Scale
from woundgauge.geometry.shapes import NOTHING, trace, within, without
from woundgauge.geometry.size import area_cm2
from woundgauge.inference.manifest import Decisions, Manifest
from woundgauge.quantification.scores import Crop, logit, sigmoid
from woundgauge.quantification.territories import Territories
from woundgauge.surfaces import BED_TISSUES, WOUND

_LEAST_WOUND = 4e-5  # of the frame's area: about 3 x 3 pixels of the outline network's input
_LEAST_PATCH = 2e-3  # of the bed's area; smaller islands and patches are noise
_TISSUE_CELLS = 96
_GRID = (np.indices((24, 24)).reshape(2, -1).T + 0.5) / 24  # where a shape's scores are sampled


@dataclass(frozen=True)
class Patch:
    """All of one surface at one wound, or at all wounds."""

    shape: MultiPolygon
    confidence: float | None = None


@dataclass(frozen=True)
class Wound:
    bed: Patch
    surfaces: dict[str, Patch] = field(default_factory=dict)

    def area_error(self, manifest: Manifest) -> float:
        """95% of retakes give an area within this share. Doubtful edges move more than most."""
        if self.bed.confidence is None:
            return 0
        doubt = 1 - self.bed.confidence
        return max(manifest.area_repeatability, manifest.area_error_per_doubt * doubt)

    def patch(self, name: str) -> Patch:
        return self.bed if name == WOUND else self.surfaces[name]

    def shares_percent(self, scale: Scale | None) -> tuple[dict[str, float], float]:
        """Each surface's share, and the share of the bed that is left undetermined."""
        areas = {
            name: area_cm2(patch.shape, scale) if scale else patch.shape.area
            for name, patch in {WOUND: self.bed, **self.surfaces}.items()
        }
        bed = areas.pop(WOUND)
        tissue = sum(area for name, area in areas.items() if name in BED_TISSUES)
        with_periwound = bed + sum(areas.values()) - tissue
        shares = {
            name: min(100, 100 * area / (bed if name in BED_TISSUES else with_periwound))
            for name, area in areas.items()
        }
        return shares, max(0, 100 * (1 - tissue / bed))


def trace_beds(logits: Raster, decisions: Decisions, allowed: BaseGeometry) -> list[Patch]:
    """Each separate wound within `allowed`."""
    found = trace(logits, logit(decisions.threshold(WOUND)))
    beds = []
    for part in within(found, allowed, _LEAST_WOUND * allowed.area).geoms:
        islands = [ring for ring in part.interiors if Polygon(ring).area > _LEAST_PATCH * part.area]
        bed = MultiPolygon([Polygon(part.exterior, islands)])
        scores = _scores_within(bed, logits)
        if scores.max(initial=0) >= decisions.wound_peak:
            beds.append(Patch(bed, float(scores.mean())))
    return beds


def dissect(
    beds: list[Patch], crops: list[Crop], decisions: Decisions, allowed: BaseGeometry
) -> list[Wound]:
    """Give each bed its surfaces. No place gets two, nor counts for two wounds."""
    if not crops:
        return [Wound(bed) for bed in beds]
    boxes = shapely.box(*np.transpose([crop.view.bounds for crop in crops]))
    traced = cache(lambda index: _trace_surfaces(crops[index], decisions))
    taken_skin = [bed.shape for bed in beds]
    territories = Territories(taken_skin.copy(), allowed)
    wounds = []
    for number, bed in enumerate(beds):
        index, least = _sharpest(boxes, bed.shape), _LEAST_PATCH * bed.shape.area
        taken_bed: list[MultiPolygon] = []
        surfaces = {name: Patch(NOTHING) for name in crops[index].logits if name != WOUND}
        for name, shape in traced(index).items():
            if name in BED_TISSUES:
                shape, taken = within(shape, bed.shape), taken_bed
            else:
                shape, taken = territories.part_of(shape, number), taken_skin
            if own := without(shape, *taken, least_area=least):
                scores = _scores_within(own, crops[index].logits[name])
                if scores.max() >= decisions.peaks.get(name, 0):
                    taken.append(own)
                    surfaces[name] = Patch(own, float(scores.mean()))
        wounds.append(Wound(bed, surfaces))
    return wounds


def _sharpest(boxes: Floats, bed: MultiPolygon) -> int:
    """The smallest of the boxes that show the most of the bed."""
    if len(boxes) == 1:
        return 0
    shown = shapely.covers(boxes, bed.envelope).astype(float)
    partly = shapely.intersects(boxes, bed) & (shown == 0)
    shown[partly] = shapely.area(shapely.intersection(boxes[partly], bed)) / bed.area
    return int(np.lexsort((shapely.area(boxes), -shown.round(2)))[0])


def _trace_surfaces(crop: Crop, decisions: Decisions) -> dict[str, MultiPolygon]:
    """Where each surface is over its threshold, and further over it than its rivals are."""
    view = crop.view.divided(_TISSUE_CELLS, _TISSUE_CELLS)
    levels = {name: logit(decisions.threshold(name)) for name in crop.logits if name != WOUND}
    peaks = {name: crop.logits[name].values.max() for name in levels}
    margins = {
        name: cv2.resize(crop.logits[name].values, (view.columns, view.rows)) - level
        for name, level in levels.items()
        if peaks[name] > level
    }
    shapes = {}
    for name, margin in margins.items():
        if sigmoid(peaks[name]) < decisions.peaks.get(name, 0):
            continue  # it cannot be reported, and counts only as a rival
        lead = margin
        for rival, other in margins.items():
            if rival != name and (rival in BED_TISSUES) == (name in BED_TISSUES):
                lead = np.minimum(lead, margin - other)
        if shape := trace(Raster(view, lead), 0):
            shapes[name] = shape
    return shapes


def _scores_within(shape: MultiPolygon, logits: Raster) -> Floats:
    left, top, right, bottom = shape.bounds
    points = _GRID * (right - left, bottom - top) + (left, top)
    inside = shapely.contains_xy(shape, points[:, 0], points[:, 1])
    return sigmoid(logits.at(points[inside] if inside.any() else points))
