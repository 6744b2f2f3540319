"""How much a wound's area varies when its photo is taken again, simulated on `tune`."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from woundgauge.quantification.scores import Networks
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import Example
from woundgauge_lab.training.retakes import retakes
from woundgauge_lab.training.tuning import find_wounds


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
        for pixels, magnification in retakes(example.pixels, rng):
            if (wound := find_wounds(networks, pixels)) and wound.bed.confidence:
                measured.append((wound.bed.shape.area / magnification, wound.bed.confidence))
        for (first, a), (second, b) in combinations(measured, 2):
            errors.append((abs(np.log(first / second)) / np.sqrt(2), (a + b) / 2))
    return errors
