"""How far annotators agree, and how the device does against the same yardstick."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from woundgauge.arrays import Mask
from woundgauge_verification.datasets import Dataset, Label
from woundgauge_verification.datasets.consensus import consensus
from woundgauge_verification.datasets.label import resize_mask
from woundgauge_verification.metrics.counts import count, metric

# One grid for every photo, since an export may come without its photos.
GRID = (400, 400)
_LEAST_FOR_A_CONSENSUS_OF_OTHERS = 3


@dataclass(frozen=True)
class Panel:
    """Several annotators' labels of one surface in one photo."""

    case_id: str
    surface: str
    labels: dict[str, Label]  # by annotator


@dataclass(frozen=True)
class Match:
    """One annotator, and the device, against the consensus of the other annotators."""

    case_id: str
    annotator: str
    annotator_iou: float
    device_iou: float


def panels(dataset: Dataset, case_ids: Iterable[str]) -> Iterator[Panel]:
    about = dataset.description
    for case_id in case_ids:
        if len(voters := dataset.voters(case_id)) > 1:
            opinions = {v.annotator: v.labels(about, GRID, as_drawn=True) for v in voters}
            for surface in about.surfaces:
                labels = {a: o[surface].resized(GRID) for a, o in opinions.items() if surface in o}
                yield Panel(case_id, surface, labels)


def overlap(name: str, first: Label, second: Label) -> float:
    """IoU or Dice where both are sure. NaN where both are empty."""
    truth = Label(first.present, first.known & second.known)
    return float(metric(name, count(truth, second.present)))


def pairwise_dice(panel: Panel) -> list[float]:
    """Pairs of which both are empty are left out."""
    scores = (overlap("Dice", *pair) for pair in combinations(panel.labels.values(), 2))
    return [score for score in scores if not np.isnan(score)]


def matches(panel: Panel, device: Callable[[], Mask | None] | None = None) -> Iterator[Match]:
    """Where the others' strict majority is not empty. `device` gives None for a refused photo."""
    if len(panel.labels) < _LEAST_FOR_A_CONSENSUS_OF_OTHERS:
        return
    found = device() if device else None
    found = None if found is None else resize_mask(found, GRID)
    for annotator, label in panel.labels.items():
        others = consensus([other for name, other in panel.labels.items() if name != annotator])
        truth = Label(others.present, others.known & label.known)
        if (counts := count(truth, label.present)).has_surface:
            device_iou = float(metric("IoU", count(truth, found))) if device else np.nan
            yield Match(panel.case_id, annotator, float(metric("IoU", counts)), device_iou)
