"""Finds the places in a photo that could be mistaken for a wound."""

import cv2
import numpy as np

from woundgauge.arrays import Floats, Mask, Pixels, Points
from woundgauge_verification.datasets.wound_free import skin_coloured

_GRID = 64


class Lures:
    """Spots on skin that stand out, as nails, callus and scars do."""

    def __init__(self, pixels: Pixels, clear: Mask) -> None:
        """`clear` is where there is known to be no wound."""
        grid = (_GRID, _GRID)
        small = cv2.resize(pixels, (4 * _GRID,) * 2, interpolation=cv2.INTER_AREA)
        lab = cv2.cvtColor(cv2.resize(small, grid), cv2.COLOR_RGB2LAB) * np.array([0.3, 1.5, 1])
        contrast = np.linalg.norm(lab - cv2.GaussianBlur(lab, (0, 0), 2.5), axis=2)
        skin = cv2.blur(cv2.resize(skin_coloured(small).astype(np.float32), grid), (7, 7))
        away = ~grown(cv2.resize(clear.astype(np.uint8), grid) == 0, 11)
        odds = (contrast + 1) ** 1.5 * (skin + 0.1) ** 2 * away + 1e-6
        self._cumulative: Floats = np.cumsum(odds / odds.sum())
        self._cell = np.divide(pixels.shape[1::-1], _GRID)

    def pick(self, rng: np.random.Generator) -> Points:
        cell = int(np.searchsorted(self._cumulative, rng.random()))
        return np.asarray(np.add(divmod(cell, _GRID)[::-1], 0.5) * self._cell)


def grown(mask: Mask, diameter: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter))
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc) > 0)
