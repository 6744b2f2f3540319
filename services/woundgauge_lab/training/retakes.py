"""Simulates taking a photo again."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from woundgauge.arrays import Pixels

_RETAKES = 3


def retakes(pixels: Pixels, rng: Generator) -> Iterator[tuple[Pixels, float]]:
    """Other angles, distances and lights, with all of the photo in view. Also the gain in area."""
    size = np.array(pixels.shape[1::-1])
    for _ in range(_RETAKES):
        move = cv2.getRotationMatrix2D((0, 0), rng.uniform(-10, 10) + 90 * rng.integers(4), 1)
        move[:, :2] = move[:, :2] @ np.diag(rng.uniform(0.85, 1.15, 2))
        corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * size @ move[:, :2].T
        move[:, 2] = -corners.min(axis=0)
        moved = cv2.warpAffine(pixels, move, np.ptp(corners, axis=0).astype(int).tolist())
        gain = rng.uniform(0.8, 1.15) * rng.uniform(0.95, 1.05, 3)
        yield cv2.transform(moved, np.diag(gain)), float(abs(np.linalg.det(move[:, :2])))
