"""One surface in one photo."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from woundgauge.arrays import Mask

Size = tuple[int, int]  # width, height


@dataclass(frozen=True)
class Label:
    """One surface in one upright photo. Pixels that are not `known` count neither way."""

    present: Mask
    known: Mask

    @property
    def size(self) -> Size:
        height, width = self.present.shape
        return width, height

    def resized(self, size: Size) -> "Label":
        return Label(resize_mask(self.present, size), resize_mask(self.known, size))


def resize_mask(mask: Mask, size: Size) -> Mask:
    if mask.shape == size[::-1]:
        return mask
    picture = Image.fromarray(mask.astype(np.uint8, copy=False))
    return np.asarray(picture.resize(size, Image.Resampling.NEAREST)) > 0
