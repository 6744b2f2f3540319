"""Batches with the papers' augmentations alone: rotation, shift, scale, blur and contrast."""

import cv2
import numpy as np
from numpy.random import Generator

from woundgauge.arrays import Pixels
from woundgauge_lab.training.batches import Batches


class PlainBatches(Batches):
    """The papers name the five and give no ranges. The window does the shifting and scaling."""

    def _sample(self, index: int, labels: Pixels, rng: Generator) -> Pixels:
        side = self._recipe.train_side
        centre, extent = self._window(index, self._view(rng), rng)
        angle = rng.uniform(-180, 180)
        move = np.array(cv2.getRotationMatrix2D(centre.tolist(), angle, side / extent), float)
        move[:, 2] += side / 2 - centre
        pixels = np.zeros((side, side, 3), np.uint8)
        self._show(self._examples[index], move, pixels, labels)
        if rng.random() < 0.5:
            cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 1.5), pixels)
        contrast = rng.uniform(0.75, 1.25)
        return np.asarray(128 + contrast * (pixels - 128.0)).round().clip(0, 255).astype(np.uint8)
