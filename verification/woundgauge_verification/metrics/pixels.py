"""Metrics that need more than counts: ranking and distance."""

import cv2
import numpy as np

from woundgauge.arrays import Floats, Mask, Pixels
from woundgauge_verification.metrics.estimates import auc_of_tallies

LEVELS = 2**16  # of the device's scores
_LEAST_MARGIN_PX = 8
# Pooling uses fewer levels, even in log-odds, since most scores lie near 0 or 1.
_POOLED_STARTS = np.unique([0, *np.ceil((LEVELS - 1) / (1 + np.exp(-np.linspace(-11, 11, 255))))])


def surroundings(labelled: Mask) -> Mask:
    """`labelled`, and all that is within the radius of a disc of its area."""
    margin = max(_LEAST_MARGIN_PX, np.sqrt(np.count_nonzero(labelled) / np.pi))
    return _distance_to(labelled) <= margin


def tally_scores(scores: Pixels | None, present: Mask, region: Mask) -> Floats:
    """Positives and negatives at each score. A refused photo (None) ranks every pair wrongly."""
    if scores is None:
        scores = np.where(present, 0, LEVELS - 1)
    sides = (present & region, ~present & region)
    return np.array([np.bincount(scores[side], minlength=LEVELS) for side in sides])


def pixel_auc(tallies: Floats) -> float:
    """NaN unless the region has pixels of both kinds."""
    with np.errstate(invalid="ignore"):
        return float(auc_of_tallies(*tallies))


def for_pooling(tallies: Floats) -> Floats:
    return np.add.reduceat(tallies, _POOLED_STARTS.astype(int), axis=1)


def boundary_distance(truth: Mask, found: Mask) -> float:
    """The mean distance in pixels from each edge to the other. NaN if either mask is empty."""
    if not (truth.any() and found.any()):
        return np.nan
    left, top, width, height = cv2.boundingRect((truth | found).astype(np.uint8))
    first, second = (
        _edge(mask[top : top + height, left : left + width]) for mask in (truth, found)
    )
    return float(np.concatenate([_distance_to(first)[second], _distance_to(second)[first]]).mean())


def _edge(mask: Mask) -> Mask:
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    inner = cv2.erode(mask.astype(np.uint8), cross, borderType=cv2.BORDER_CONSTANT, borderValue=0)
    return np.asarray(mask & (inner == 0))


def _distance_to(mask: Mask) -> Floats:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
