"""Loads the labelled photos of a split into memory."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

from woundgauge.arrays import Pixels
from woundgauge.photo import Photo, decode_photo
from woundgauge.surfaces import WOUND
from woundgauge_verification.datasets import Case, Dataset, Label

ABSENT, PRESENT, UNKNOWN = 0, 1, 2
HEALTHY, BACKGROUND = "healthy", "background"  # classes of photos that show no wound
_LONG_SIDE = 768  # no recipe looks closer than this


@dataclass(frozen=True)
class Example:
    dataset: str
    case: Case
    pixels: Pixels
    labels: dict[str, Pixels]  # ABSENT, PRESENT or UNKNOWN for each pixel
    healthy: bool
    model_labelled: bool
    background: bool = False  # it shows no skin either

    def shows(self, surface: str) -> bool:
        return surface in self.labels and PRESENT in self.labels[surface]

    @property
    def photo(self) -> Photo:
        return Photo.of(self.pixels)


def load_examples(
    datasets: Sequence[Dataset], split: str, surfaces: Sequence[str], unlabelled: bool = False
) -> list[Example]:
    """The cases that say something about any of `surfaces`, or with `unlabelled`, all."""
    cases = [(each, case) for each in datasets for case in each.cases if case.split == split]
    with ThreadPoolExecutor() as pool:
        loading = [pool.submit(_load, each, case, surfaces, unlabelled) for each, case in cases]
    examples = [example for each in loading if (example := each.result())]
    by_people = {each.case.image: each.labels for each in examples if not each.model_labelled}
    for example in examples:  # where both labelled a surface, people have the say
        example.labels.update(
            by_people.get(example.case.image, {}) if example.model_labelled else {}
        )
    return examples


def examples_digest(examples: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        for array in (example.pixels, *(example.labels[name] for name in sorted(example.labels))):
            digest.update(array.tobytes())
    return digest.hexdigest()


def _load(
    dataset: Dataset, case: Case, surfaces: Sequence[str], unlabelled: bool
) -> Example | None:
    kind = dataset.class_of(case)
    healthy = kind in (HEALTHY, BACKGROUND)
    reference = {name: label for name, label in dataset.reference(case).items() if name in surfaces}
    if case.image is None or not (healthy or reference or unlabelled):
        return None
    pixels = decode_photo(case.image.read_bytes(), _LONG_SIDE).pixels
    shrink = min(1.0, _LONG_SIDE / max(pixels.shape))
    pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    height, width = pixels.shape[:2]
    if healthy:
        labels = dict.fromkeys(surfaces, np.full((height, width), ABSENT, np.uint8))
    else:
        labels = {name: _codes(label, (width, height)) for name, label in reference.items()}
    model_labelled = kind != BACKGROUND and not dataset.by_people(case)
    if model_labelled and WOUND in labels and not healthy:
        _settle_doubts_at_the_bed(labels)
        _leave_callus_open(labels)
    return Example(dataset.name, case, pixels, labels, healthy, model_labelled, kind == BACKGROUND)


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


def _leave_callus_open(labels: dict[str, Pixels]) -> None:
    """People draw callus far wider than the model does, and take in macerated callus."""
    rims = [labels[name] for name in ("callus", "maceration") if name in labels]
    if "callus" in labels and any(PRESENT in codes for codes in rims):
        labels["callus"][(labels["callus"] == ABSENT) & (labels[WOUND] != PRESENT)] = UNKNOWN


def _codes(label: Label, size: tuple[int, int]) -> Pixels:
    codes = np.where(label.known, label.present, UNKNOWN).astype(np.uint8)
    return cv2.resize(codes, size, interpolation=cv2.INTER_NEAREST_EXACT)
