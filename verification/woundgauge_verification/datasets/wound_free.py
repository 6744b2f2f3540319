"""Seeded crops of wound photos that show limb and no wound."""

import csv
import zlib
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from woundgauge.arrays import Mask, Pixels

FIXED_LIST = Path(__file__).with_name("wound_free_crops.csv")
ENLARGED = 4  # times, to give a crop the pixels of a photo, whose close-ups are looked at too
_SEED, _TRIES, _MOST_A_PHOTO = 2027, 400, 2
_SIDES, _CLEARANCE = (160, 320), 16  # pixels
_LEAST_LIMB, _MOST_OVERLAP = 0.55, 0.25  # of a crop's area
_PADDING_LEVEL = 6  # JPEG leaves black not quite black


class Square(NamedTuple):
    left: int
    top: int
    side: int

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[self.top : self.top + self.side, self.left : self.left + self.side]


def fixed_crops(dataset: str, case_id: str) -> list[Square]:
    """Those of the list that was drawn before any classifier was trained."""
    with FIXED_LIST.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["source"] == f"{dataset}/{case_id}"]
    return [Square(*(int(row[name]) for name in Square._fields)) for row in rows]


def draw_crops(case_id: str, pixels: Pixels, wound: Mask) -> list[Square]:
    rng = np.random.default_rng([_SEED, zlib.crc32(case_id.encode())])
    reach = np.ones((2 * _CLEARANCE + 1,) * 2, np.uint8)
    barred = (cv2.dilate(wound.astype(np.uint8), reach) > 0) | _padding(pixels)
    limb, taken = skin_coloured(pixels), np.zeros_like(barred)
    crops: list[Square] = []
    for side in np.sort(rng.integers(*_SIDES, _TRIES, endpoint=True))[::-1].tolist():
        if side > min(wound.shape) or len(crops) == _MOST_A_PHOTO:
            continue
        top, left = (int(rng.integers(extent - side + 1)) for extent in wound.shape)
        crop = Square(left, top, side)
        if crop.of(barred).any() or crop.of(taken).mean() > _MOST_OVERLAP:
            continue
        if crop.of(limb).mean() >= _LEAST_LIMB:
            crop.of(taken)[:] = True
            crops.append(crop)
    return crops


def skin_coloured(pixels: Pixels) -> Mask:
    """Stricter than the quality gate's test, which beige sheets and brown floors pass."""
    red, green, blue = cv2.split(cv2.blur(pixels, (5, 5)).astype(np.float32))
    return np.asarray((red > green + 22) & (red > blue + 15) & (green > 0.85 * blue))


def _padding(pixels: Pixels) -> Mask:
    """Rows and columns that are black from end to end, and their smudged neighbours."""
    level = pixels.max(axis=2)
    black = (level.mean(axis=1) < _PADDING_LEVEL)[:, None] | (level.mean(axis=0) < _PADDING_LEVEL)
    return np.asarray(cv2.dilate(black.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0)
