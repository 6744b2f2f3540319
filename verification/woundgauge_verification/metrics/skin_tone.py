"""Skin tone from a photo, as the individual typology angle. Lighting moves it, so it is a proxy."""

import cv2
import numpy as np

from woundgauge.arrays import Mask, Pixels
from woundgauge_verification.datasets.label import resize_mask
from woundgauge_verification.metrics.pixels import surroundings

UNKNOWN = "unknown"
_ABOVE = {"very light": 55, "light": 41, "intermediate": 28, "tan": 10, "brown": -30, "dark": -181}
BANDS = (*_ABOVE, UNKNOWN)
_PADDING_LIGHTNESS = 3
_LEAST_PIXELS = 30


def skin_tone(pixels: Pixels, labelled: Mask) -> str:
    """From the pixels around what is `labelled`, or from the whole frame if nothing is."""
    labelled = resize_mask(labelled, (pixels.shape[1], pixels.shape[0]))
    around = surroundings(labelled) & ~labelled if labelled.any() else ~labelled
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)[around].astype(np.float32)
    lightness, yellowness = lab[:, 0] * 100 / 255, lab[:, 2] - 128
    lit = lightness > _PADDING_LIGHTNESS
    if np.count_nonzero(lit) < _LEAST_PIXELS:
        return UNKNOWN
    angle = np.arctan2(np.median(lightness[lit]) - 50, np.median(yellowness[lit]))
    return next(band for band, least in _ABOVE.items() if np.degrees(angle) > least)
