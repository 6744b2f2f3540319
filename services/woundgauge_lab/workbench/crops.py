"""Cuts, scales and marks parts of a photo."""

import io
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from PIL import Image

from woundgauge.arrays import Mask, Pixels

Box = tuple[int, int, int, int]  # left, top, right, bottom, in the upright photo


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


def resample(mask: Mask, shape: tuple[int, ...]) -> Mask:
    """Interpolates, so that an enlarged edge is not a staircase."""
    resized: Mask = cv2.resize(mask.astype(np.uint8) * 255, shape[1::-1]) > 127
    return resized


def mark(pixels: Pixels, mask: Mask, colour: Sequence[int], tint: float, edge: int = 0) -> None:
    """Tints the part of `pixels` that `mask` covers at any scale, and draws its edge."""
    mask = resample(mask, pixels.shape)
    pixels[mask] = pixels[mask] * (1 - tint) + np.array(colour) * tint
    inner = cv2.erode(mask.astype(np.uint8), np.ones((3, 3), np.uint8), iterations=edge)
    pixels[mask & (inner == 0)] = colour


def encode(pixels: Pixels, file_format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, file_format, **options)
    return buffer.getvalue()


def jpeg(pixels: Pixels) -> bytes:
    """With no metadata, so that every viewer shows it the same way up."""
    return encode(pixels, "JPEG", quality=95, subsampling=0)
