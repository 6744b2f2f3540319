"""Scores to shapes that add up: tissues within their wound's bed, the others around it."""

from dataclasses import dataclass, field

import cv2
import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from woundgauge.arrays import Floats
from woundgauge.geometry.raster import Raster
from woundgauge.geometry.scale import Scale
from woundgauge.geometry.shapes import NOTHING, joined, trace, within, without
from woundgauge.geometry.size import area_cm2
from woundgauge.inference.manifest import Decisions, Manifest
from woundgauge.quantification.scores import Crop, logit, sigmoid
from woundgauge.surfaces import BED_TISSUES, PERIWOUND, WOUND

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
    boxes = [shapely.box(*crop.view.bounds) for crop in crops]
    traced: dict[int, dict[str, MultiPolygon]] = {}
    free_skin = without(allowed, joined(bed.shape for bed in beds))
    wounds = []
    for bed, territory in zip(beds, _territories(beds, allowed), strict=True):
        # The sharpest of the crops that show the most of this bed.
        shown = shapely.area(shapely.intersection(boxes, bed.shape)) / bed.shape.area
        index = int(np.lexsort((shapely.area(boxes), -shown.round(2)))[0])
        if index not in traced:
            traced[index] = _trace_surfaces(crops[index], decisions)
        free = {BED_TISSUES: bed.shape, PERIWOUND: within(free_skin, territory)}
        if bed is not beds[-1]:  # points on a circle can make Voronoi cells overlap
            free_skin = without(free_skin, territory)
        surfaces = {}
        for name, shape in traced[index].items():
            group = BED_TISSUES if name in BED_TISSUES else PERIWOUND
            own = shape and within(shape, free[group], _LEAST_PATCH * bed.shape.area)
            surfaces[name] = Patch(NOTHING)
            if not own.is_empty:
                scores = _scores_within(own, crops[index].logits[name])
                if scores.max() >= decisions.peaks.get(name, 0):
                    free[group] = without(free[group], own)
                    surfaces[name] = Patch(own, float(scores.mean()))
        wounds.append(Wound(bed, surfaces))
    return wounds


def _territories(beds: list[Patch], allowed: BaseGeometry) -> list[BaseGeometry]:
    """The part of the photo that is nearer to each bed's edge than to any other's."""
    if len(beds) < 2:
        return [allowed] * len(beds)
    edges = [bed.shape.boundary.interpolate(np.arange(24) / 24, normalized=True) for bed in beds]
    sites, first = np.unique(shapely.get_coordinates(edges).round(1), axis=0, return_index=True)
    diagram = shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=allowed, ordered=True)
    cells = shapely.make_valid(shapely.get_parts(diagram))
    return [joined(cells[first // 24 == index]) for index in range(len(beds))]


def _trace_surfaces(crop: Crop, decisions: Decisions) -> dict[str, MultiPolygon]:
    """Where each surface is over its threshold, and further over it than its rivals are."""
    view = crop.view.divided(_TISSUE_CELLS, _TISSUE_CELLS)
    margins = {
        name: cv2.resize(logits.values, (view.columns, view.rows))
        - logit(decisions.threshold(name))
        for name, logits in crop.logits.items()
        if name != WOUND
    }
    seen = {name: margin for name, margin in margins.items() if margin.max() > 0}
    shapes = dict.fromkeys(margins, NOTHING)
    for name, margin in seen.items():
        lead = margin
        for rival, other in seen.items():
            if rival != name and (rival in BED_TISSUES) == (name in BED_TISSUES):
                lead = np.minimum(lead, margin - other)
        shapes[name] = trace(Raster(view, lead), 0)
    return shapes


def _scores_within(shape: MultiPolygon, logits: Raster) -> Floats:
    left, top, right, bottom = shape.bounds
    points = _GRID * (right - left, bottom - top) + (left, top)
    inside = shapely.contains_xy(shape, points[:, 0], points[:, 1])
    return sigmoid(logits.at(points[inside] if inside.any() else points))
