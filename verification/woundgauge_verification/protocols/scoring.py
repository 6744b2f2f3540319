"""Scores one reply against one case's reference."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np
from PIL import Image

from woundgauge.arrays import Floats, Mask, Pixels
from woundgauge.errors import WoundgaugeError
from woundgauge.surfaces import BED_TISSUES, PERIWOUND, SURFACES, WOUND
from woundgauge.v1.quantification_pb2 import QuantifyResponse, Surface
from woundgauge_verification.datasets import Case, Dataset, Label
from woundgauge_verification.datasets.label import Size
from woundgauge_verification.metrics import pixels
from woundgauge_verification.metrics.counts import Counts, count

Outcome = QuantifyResponse | WoundgaugeError


@dataclass(frozen=True)
class SurfaceScore:
    counts: Counts
    auc: float
    tallies: Floats | None
    distance_px: float


@dataclass(frozen=True)
class CaseScore:
    dataset: Dataset
    case: Case
    outcome: Outcome
    skin_tone: str
    labelled_share: float  # of the frame
    surfaces: dict[str, SurfaceScore]

    @property
    def name(self) -> str:
        return self.case.columns.get("source") or f"{self.dataset.name}/{self.case.id}"

    @property
    def refusal(self) -> str:
        return refusal_of(self.outcome)

    def mask(self, surface: str) -> Mask | None:
        """What the device found. None if it refused."""
        return found_mask(self.outcome, counterparts(self.dataset, surface))


def refusal_of(outcome: Outcome) -> str:
    """The reason, or "" for an answer."""
    if isinstance(outcome, WoundgaugeError):
        return outcome.reason
    return outcome.quality.problem.reason


def counterparts(dataset: Dataset, surface: str) -> list[str]:
    return dataset.description.surfaces[surface].compare_with or [surface]


def labelled_region(reference: dict[str, Label], names: Sequence[str] | None = None) -> Mask:
    nothing = np.zeros_like(next(iter(reference.values())).present)
    chosen = (label.present for name, label in reference.items() if names is None or name in names)
    return reduce(np.logical_or, chosen, nothing)


def bed_of(reference: dict[str, Label]) -> Mask:
    return labelled_region(reference, (WOUND, *BED_TISSUES))


def score_surfaces(
    dataset: Dataset, reference: dict[str, Label], outcome: Outcome, assessed: Sequence[str]
) -> dict[str, SurfaceScore]:
    if not reference:
        return {}
    supplied = dataset.description.needs_outline
    region = pixels.surroundings(labelled_region(reference))
    scores = {}
    for name, label in reference.items():
        if name not in assessed or not label.known.any() or (supplied and name == WOUND):
            continue
        # With all that is scored inside a supplied bed, a false alarm around it is impossible.
        if supplied and name in PERIWOUND and not (label.known & ~bed_of(reference)).any():
            continue
        # A sign is held against its own surroundings, whatever else the photo's labels cover.
        own = name not in SURFACES and label.present.any()
        around = pixels.surroundings(label.present) if own else region
        scores[name] = _score(label, outcome, counterparts(dataset, name), around)
    return scores


def _score(label: Label, outcome: Outcome, names: list[str], region: Mask) -> SurfaceScore:
    found = found_mask(outcome, names)
    if found is not None and found.shape != label.present.shape:
        raise ValueError("The device's mask is not the size of the upright photo.")
    counts = count(label, found)
    if not counts.has_surface:
        return SurfaceScore(counts, np.nan, None, np.nan)
    scores = None if found is None else _score_map(outcome, names, label.size)
    tallies = pixels.tally_scores(scores, label.present, region & label.known)
    distance = np.nan
    if found is not None:
        distance = pixels.boundary_distance(label.present & label.known, found & label.known)
    return SurfaceScore(counts, pixels.pixel_auc(tallies), pixels.for_pooling(tallies), distance)


def found_mask(outcome: Outcome, names: Sequence[str] = (WOUND,)) -> Mask | None:
    """The union of the named surfaces. None for a refused photo."""
    if isinstance(outcome, WoundgaugeError) or refusal_of(outcome):
        return None
    nothing = np.zeros((outcome.quality.height_px, outcome.quality.width_px), bool)
    masks = (_decoded(surface.mask_png) > 0 for surface in _named(outcome, names))
    return reduce(np.logical_or, masks, nothing)


def _score_map(outcome: Outcome, names: Sequence[str], size: Size) -> Pixels:
    total = np.zeros(size[::-1], np.uint16)
    for surface in _named(outcome, names):
        total = cv2.add(total, cv2.resize(_decoded(surface.probability_png), size))
    return total


def _named(outcome: Outcome, names: Sequence[str]) -> list[Surface]:
    assert isinstance(outcome, QuantifyResponse)
    return [surface for surface in (outcome.wound, *outcome.surfaces) if surface.name in names]


def _decoded(png: bytes) -> Pixels:
    if not png:
        raise ValueError("The reply lacks a mask or a score map that was asked for.")
    return np.asarray(Image.open(io.BytesIO(png)))


def encoded(pixels: Pixels, kind: str = "PNG", **options: object) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()
