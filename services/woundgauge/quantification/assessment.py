"""The path of one photo, from its pixels to its wounds."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import MultiPolygon

from woundgauge.arrays import Floats
from woundgauge.geometry.hints import ScaleHints, scale_without_marker
from woundgauge.geometry.marker import find_markers, marker_scale
from woundgauge.geometry.raster import Raster, View
from woundgauge.geometry.scale import Scale
from woundgauge.geometry.shapes import joined, paint, within, without
from woundgauge.photo import Photo
from woundgauge.photo.quality import Quality, measure_quality
from woundgauge.quantification import scores
from woundgauge.quantification.anatomy import Patch, Wound, dissect, trace_beds
from woundgauge.quantification.signs import Sign, trace_sign
from woundgauge.surfaces import BED_TISSUES, WOUND

# A 12-megapixel JPEG decodes at a quarter of its size, or at half to locate a marker's edges.
WORKING_SIDE, MARKER_WORKING_SIDE = 960, 1920
_FRAME_EDGE = 0.002  # of the photo's long side


@dataclass(frozen=True)
class Assessment:
    photo: Photo
    quality: Quality
    scale: Scale | None
    wounds: list[Wound]  # largest first
    surfaces: tuple[str, ...]  # those assessed, besides the wound
    outline_logits: Raster | None  # None where the caller gave the outline
    crops: list[scores.Crop]
    crop_weight: float
    signs: dict[str, Sign]

    def total(self) -> Wound:
        """All wounds as one."""
        return Wound(
            _merged([wound.bed for wound in self.wounds]),
            {name: _merged([w.surfaces[name] for w in self.wounds]) for name in self.surfaces},
        )

    def is_cut_off(self, patch: Patch) -> bool:
        left, top, right, bottom = patch.shape.bounds
        gap = min(left, top, self.photo.width - right, self.photo.height - bottom)
        return gap <= max(1, _FRAME_EDGE * max(self.photo.size))

    def probabilities(self, view: View) -> dict[str, Floats]:
        """The score of each surface that the device judged, in each cell of `view`."""
        found = {}
        if self.outline_logits:
            logits = scores.fused_wound(self.outline_logits, self.crops, self.crop_weight, view)
            bed = found[WOUND] = scores.sigmoid(logits.values)
        else:
            bed = paint(self.total().bed.shape, view) / 255
        found |= {name: np.zeros(bed.shape, np.float32) for name in self.surfaces}
        if self.crops:  # the surfaces score 0 beyond them
            part, cells = view.around(scores.crops_view(self.crops), 1)
            for name in self.surfaces:
                close, say = scores.blended(self.crops, name, part, view)
                place = bed[cells] if name in BED_TISSUES else 1 - bed[cells]
                found[name][cells] = scores.sigmoid(close) * say * place
        for name, sign in self.signs.items():
            found[name] = scores.sigmoid(sign.logits.resampled(view).values)
        return found


def assess(
    networks: scores.Networks, photo: Photo, hints: ScaleHints, supplied: MultiPolygon | None = None
) -> Assessment:
    quality = measure_quality(photo)
    if quality.problem and supplied is None:
        raise quality.problem
    markers = find_markers(photo) if hints.marker_side_mm else []
    scale = None if markers else scale_without_marker(hints, photo)
    allowed = without(shapely.box(0, 0, *photo.size), *(marker.paper for marker in markers))
    decisions, outline, crops = networks.manifest.decisions, None, []
    if supplied is None:
        outline = networks.outline(photo)
        level = min(decisions.candidate, decisions.threshold(WOUND))
        crops = networks.crops(photo, scores.candidates(outline, level))
        view = scores.edge_view(outline, crops)
        logits = scores.fused_wound(outline, crops, decisions.crop_weight, view)
        beds = trace_beds(logits, decisions, allowed)
    else:
        beds = [Patch(MultiPolygon([p])) for p in within(supplied, allowed).geoms]
        if not quality.problem:
            crops = networks.crops(photo, (bed.shape.bounds for bed in beds))
    beds.sort(key=lambda bed: -bed.shape.area)
    sign_logits = {} if quality.problem else networks.signs(photo)
    signs = {name: trace_sign(name, each, decisions, allowed) for name, each in sign_logits.items()}
    if hints.marker_side_mm:
        subject = beds[0].shape if beds else joined(sign.patch.shape for sign in signs.values())
        scale = marker_scale(markers, hints.marker_side_mm, subject or allowed)
    surfaces = () if quality.problem else networks.manifest.surfaces[1:]
    wounds = dissect(beds, crops, decisions, allowed)
    return Assessment(
        photo, quality, scale, wounds, surfaces, outline, crops, decisions.crop_weight, signs
    )


def _merged(patches: list[Patch]) -> Patch:
    if len(patches) == 1:
        return patches[0]
    shape = MultiPolygon([part for patch in patches for part in patch.shape.geoms])
    scored = [patch.confidence * patch.shape.area for patch in patches if patch.confidence]
    return Patch(shape, sum(scored) / shape.area if scored else None)
