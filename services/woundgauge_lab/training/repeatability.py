"""How much a wound's area varies when its photo is taken again, simulated on `tune`."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np
from numpy.random import Generator

from woundgauge.arrays import Pixels
from woundgauge.quantification.scores import Networks
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import Example
from woundgauge_lab.training.tuning import find_wounds

_RETAKES = 3


def measure_repeatability(networks: Networks, examples: Sequence[Example]) -> dict[str, float]:
    """The manifest's two figures. Where no wound was found, nothing limits the error."""
    error, confidence = np.transpose(_retake_errors(networks, examples) or [(1.0, 0.0)])
    figures = {"area_repeatability": error, "area_error_per_doubt": error / (1 - confidence)}
    return {name: round(float(np.percentile(each, 95)), 3) for name, each in figures.items()}


def _retake_errors(networks: Networks, examples: Sequence[Example]) -> list[tuple[float, float]]:
    """For pairs of retakes: one measurement's relative error in area, and its confidence."""
    rng, errors = np.random.default_rng(0), []
    for example in examples:
        if example.model_labelled or not example.shows(WOUND):
            continue
        measured = []
        for _ in range(_RETAKES):
            pixels, magnification = _retaken(example.pixels, rng)
            if (wound := find_wounds(networks, pixels)) and wound.bed.confidence:
                measured.append((wound.bed.shape.area / magnification, wound.bed.confidence))
        for (first, a), (second, b) in combinations(measured, 2):
            errors.append((abs(np.log(first / second)) / np.sqrt(2), (a + b) / 2))
    return errors


def _retaken(pixels: Pixels, rng: Generator) -> tuple[Pixels, float]:
    """Another angle, distance and light, with all of the photo in view. Also the gain in area."""
    size = np.array(pixels.shape[1::-1])
    move = cv2.getRotationMatrix2D((0, 0), rng.uniform(-10, 10) + 90 * rng.integers(4), 1)
    move[:, :2] = move[:, :2] @ np.diag(rng.uniform(0.85, 1.15, 2))
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * size @ move[:, :2].T
    move[:, 2] = -corners.min(axis=0)
    moved = cv2.warpAffine(pixels, move, np.ptp(corners, axis=0).astype(int).tolist())
    gain = rng.uniform(0.8, 1.15) * rng.uniform(0.95, 1.05, 3)
    return cv2.transform(moved, np.diag(gain)), float(abs(np.linalg.det(move[:, :2])))
