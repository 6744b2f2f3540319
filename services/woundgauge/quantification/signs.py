"""A manufacturer's own surfaces. Each is found over the whole frame, whatever else lies there."""

from dataclasses import dataclass

from shapely.geometry.base import BaseGeometry

from woundgauge.geometry.raster import Raster
from woundgauge.geometry.shapes import NOTHING, paint, trace, within
from woundgauge.inference.manifest import Decisions
from woundgauge.quantification.anatomy import Patch
from woundgauge.quantification.scores import logit, sigmoid

_LEAST_PART = 2e-4  # of the frame's area; smaller specks are noise


@dataclass(frozen=True)
class Sign:
    patch: Patch
    share_percent: float  # of the photo, less the markers' paper
    logits: Raster


def trace_sign(name: str, logits: Raster, decisions: Decisions, allowed: BaseGeometry) -> Sign:
    found = trace(logits, logit(decisions.threshold(name)))
    shape = within(found, allowed, _LEAST_PART * allowed.area)
    scores = sigmoid(logits.values[paint(shape, logits.view) > 0])
    if not scores.size or scores.max() < decisions.peaks.get(name, 0):
        return Sign(Patch(NOTHING), 0, logits)
    share = min(100, 100 * shape.area / allowed.area)
    return Sign(Patch(shape, float(scores.mean())), share, logits)
