"""An enlarged crop of a photo, with its numbered regions."""

import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from woundgauge.arrays import Mask, Pixels
from woundgauge.errors import InvalidInputError
from woundgauge_lab.workbench.store import Box

SIDE = 700
_REGION_SIDE = 280  # regions are found at this size, which is quick and ignores grain


def box_around(wound: Mask | None, size: tuple[int, int], margin: float = 0.3) -> Box:
    """The wound with a margin of skin, or the whole photo."""
    width, height = size
    if wound is None or not wound.any():
        return 0, 0, width, height
    x, y, w, h = cv2.boundingRect(wound.astype(np.uint8))
    pad = max(16, round(margin * max(w, h)))
    return max(0, x - pad), max(0, y - pad), min(width, x + w + pad), min(height, y + h + pad)


def cut(array: Pixels, box: Box) -> Pixels:
    left, top, right, bottom = box
    return array[top:bottom, left:right]


def fit(pixels: Pixels, side: int) -> Pixels:
    scale = side / max(pixels.shape[:2])
    size = [max(1, round(length * scale)) for length in pixels.shape[1::-1]]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)


def resize_mask(mask: Mask, shape: tuple[int, ...]) -> Mask:
    resized: Mask = cv2.resize(mask.astype(np.uint8) * 255, shape[1::-1]) > 127
    return resized


def numbered_regions(crop: Pixels, count: int) -> Pixels:
    """About `count` superpixels, numbered from 1, roughly in reading order."""
    from skimage.segmentation import slic

    small = slic(fit(crop, _REGION_SIDE), count, compactness=14, sigma=1, min_size_factor=0.2)
    size = crop.shape[1::-1]
    return cv2.resize(small.astype(np.uint16), size, interpolation=cv2.INTER_NEAREST_EXACT)


@dataclass(frozen=True)
class View:
    """What was rendered, kept so that edits mean exactly what was seen."""

    data: Path
    box: Box
    regions: Pixels
    outline_shown: bool
    rendered_at: float

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            data=str(self.data.resolve()),
            box=self.box,
            regions=self.regions,
            outline_shown=self.outline_shown,
            rendered_at=self.rendered_at,
        )

    @classmethod
    def load(cls, path: Path) -> "View":
        if not path.exists():
            raise InvalidInputError("NOT_RENDERED", f"render it into {path.parent} first")
        with np.load(path) as saved:
            return cls(
                Path(str(saved["data"])),
                tuple(saved["box"].tolist()),
                saved["regions"],
                bool(saved["outline_shown"]),
                float(saved["rendered_at"]),
            )

    @property
    def age_seconds(self) -> float:
        return round(time.time() - self.rendered_at, 1)
