"""Loads the labelled photos of a split into memory."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from woundgauge.arrays import Pixels
from woundgauge.photo import Photo, decode_photo
from woundgauge.surfaces import WOUND
from woundgauge_verification.datasets import Case, Dataset, Label

ABSENT, PRESENT, UNKNOWN = 0, 1, 2
HEALTHY = "healthy"
_LONG_SIDE = 768  # no recipe looks closer than this


@dataclass(frozen=True)
class Example:
    dataset: str
    case: Case
    pixels: Pixels
    labels: dict[str, Pixels]  # ABSENT, PRESENT or UNKNOWN for each pixel
    healthy: bool
    model_labelled: bool

    def shows(self, surface: str) -> bool:
        return surface in self.labels and PRESENT in self.labels[surface]

    @property
    def photo(self) -> Photo:
        return Photo(self.pixels.shape[1], self.pixels.shape[0], self.pixels)


def load_examples(
    datasets: Sequence[Dataset], split: str, surfaces: Sequence[str]
) -> list[Example]:
    """The cases that say something about any of `surfaces`."""
    cases = ((dataset, case) for dataset in datasets for case in dataset.cases)
    loaded = (_load(dataset, case, surfaces) for dataset, case in cases if case.split == split)
    return [example for example in loaded if example]


def examples_digest(examples: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        for array in (example.pixels, *(example.labels[name] for name in sorted(example.labels))):
            digest.update(array.tobytes())
    return digest.hexdigest()


def _load(dataset: Dataset, case: Case, surfaces: Sequence[str]) -> Example | None:
    healthy = dataset.class_of(case) == HEALTHY
    reference = {name: label for name, label in dataset.reference(case).items() if name in surfaces}
    if case.image is None or not (healthy or reference):
        return None
    pixels = decode_photo(case.image.read_bytes(), _LONG_SIDE).pixels
    shrink = min(1.0, _LONG_SIDE / max(pixels.shape))
    pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    height, width = pixels.shape[:2]
    if healthy:
        labels = dict.fromkeys(surfaces, np.full((height, width), ABSENT, np.uint8))
    else:
        labels = {name: _codes(label, (width, height)) for name, label in reference.items()}
    model_labelled = not dataset.by_people(case)
    if model_labelled and WOUND in labels and not healthy:
        _settle_doubts_at_the_bed(labels)
    return Example(dataset.name, case, pixels, labels, healthy, model_labelled)


def _settle_doubts_at_the_bed(labels: dict[str, Pixels]) -> None:
    """Take the edge as drawn, and a surface that was marked nowhere as absent in and by the bed.

    Most model-labelled beds are ringed with "unsure". Were that left unknown, a rim would only
    ever be present or unknown, and a network would learn to find one around every wound.
    """
    outside = (labels[WOUND] != PRESENT).astype(np.uint8)
    reach = 2 + 0.15 * np.sqrt(outside.size - outside.sum())
    near = cv2.distanceTransform(outside, cv2.DIST_L2, 3) <= reach
    for name, codes in labels.items():
        if name == WOUND or PRESENT not in codes:
            codes[near & (codes == UNKNOWN)] = ABSENT


def _codes(label: Label, size: tuple[int, int]) -> Pixels:
    codes = np.where(label.known, label.present, UNKNOWN).astype(np.uint8)
    return cv2.resize(codes, size, interpolation=cv2.INTER_NEAREST_EXACT)
