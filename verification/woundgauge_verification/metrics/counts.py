"""Pixel counts, and the metrics that are ratios of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from woundgauge.arrays import Floats, Mask
from woundgauge_verification.datasets import Label


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int
    unanswered: int = 0  # pixels without the surface in a refused photo: never true negatives

    @property
    def has_surface(self) -> bool:
        return self.tp + self.fn > 0

    @property
    def false_alarm(self) -> bool:
        return self.fp + self.unanswered > 0


# Each metric's numerator and denominator, as weights on the counts.
_RATIOS = {
    "IoU": ((1, 0, 0, 0, 0), (1, 1, 1, 0, 0)),
    "Dice": ((2, 0, 0, 0, 0), (2, 1, 1, 0, 0)),
    "precision": ((1, 0, 0, 0, 0), (1, 1, 0, 0, 0)),
    "sensitivity": ((1, 0, 0, 0, 0), (1, 0, 1, 0, 0)),
    "specificity": ((0, 0, 0, 1, 0), (0, 1, 0, 1, 1)),
    "accuracy": ((1, 0, 0, 1, 0), (1, 1, 1, 1, 1)),
}
METRICS = tuple(_RATIOS)


def count(truth: Label, found: Mask | None) -> Counts:
    """`found` is None for a refused photo."""
    present = truth.present & truth.known
    positives, known = int(np.count_nonzero(present)), int(np.count_nonzero(truth.known))
    if found is None:
        return Counts(0, 0, positives, 0, known - positives)
    tp = int(np.count_nonzero(found & present))
    fp = int(np.count_nonzero(found & truth.known)) - tp
    return Counts(tp, fp, positives - tp, known - positives - fp)


def metric(name: str, counts: ArrayLike) -> Floats:
    """For one `Counts`, or rows of them. Empty against empty is NaN, never 1."""
    table = np.asarray(counts, float)
    above, below = (table @ weights for weights in _RATIOS[name])
    with np.errstate(invalid="ignore"):
        ratio = above / below
    if name == "precision":  # a total miss scores 0; leaving it out would reward it
        return np.where((below == 0) & (table[..., 2] > 0), 0.0, ratio)
    return np.asarray(ratio)
