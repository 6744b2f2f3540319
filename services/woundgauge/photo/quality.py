"""The gate for photos that cannot be assessed."""

from dataclasses import dataclass

import cv2
import numpy as np

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.limits import MIN_PHOTO_SIDE
from woundgauge.photo.decode import Photo

_SIDE = 256
# Set on `train` and `tune` photos, beyond nearly all of them: the gate is for hopeless photos.
_DARKEST = 0.18
_MOST_BURNT = 0.9
_LEAST_SHARPNESS = 0.15
_LEAST_SKIN_PERCENT = 1.0


@dataclass(frozen=True)
class Quality:
    sharpness: float
    brightness: float
    skin_percent: float
    problem: InvalidInputError | None


def measure_quality(photo: Photo) -> Quality:
    small = photo.pixels
    while max(small.shape) >= 2 * _SIDE and min(small.shape[:2]) > 1:
        small = cv2.resize(small, (small.shape[1] // 2, small.shape[0] // 2))
    if max(small.shape) > _SIDE:
        size = np.maximum(np.multiply(small.shape[1::-1], _SIDE / max(small.shape)).round(), 1)
        small = cv2.resize(small, size.astype(int).tolist())
    hsv = cv2.cvtColor(small, cv2.COLOR_RGB2HSV)
    up_to = cv2.calcHist([hsv], [2], None, [256], [0, 256]).cumsum()  # pixels up to each value
    brightness = int(np.searchsorted(up_to, _rank(int(up_to[-1]), 0.02), "right")) / 255
    burnt = 1 - up_to[249] / up_to[-1]
    # Magenta through red to yellow, at any depth: hue does not depend on the skin's tone.
    warm = (
        cv2.inRange(hsv, (low, 15, 20), (high, 255, 255)) for low, high in ((0, 35), (135, 180))
    )
    skin_percent = 100 * sum(map(cv2.countNonZero, warm)) / hsv[..., 0].size
    sharpness = _sharpness(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY))
    faults = {
        "PHOTO_TOO_SMALL": (
            min(photo.size) < MIN_PHOTO_SIDE,
            f"The photo has {photo.width} x {photo.height} pixels, and each side needs "
            f"{MIN_PHOTO_SIDE}. Send the original, not a thumbnail.",
        ),
        "PHOTO_TOO_DARK": (
            brightness < _DARKEST,
            "The photo is too dark. Add light, and take it again.",
        ),
        "PHOTO_TOO_BRIGHT": (
            burnt > _MOST_BURNT and skin_percent < 50,
            "The photo is too bright. Turn off the flash or move the lamp, and take it again.",
        ),
        "PHOTO_SHOWS_NO_SKIN": (
            skin_percent < _LEAST_SKIN_PERCENT,
            "No skin can be seen. Take the photo again in colour and under white light, "
            "with the wound and the skin around it filling the frame.",
        ),
        "PHOTO_TOO_BLURRED": (
            sharpness < _LEAST_SHARPNESS,
            "The photo is too blurred. Move back a little, tap the wound to focus, hold still, "
            "and take it again.",
        ),
    }
    problems = (
        InvalidInputError(reason, advice) for reason, (met, advice) in faults.items() if met
    )
    return Quality(sharpness, brightness, skin_percent, next(problems, None))


def _sharpness(grey: Pixels) -> float:
    """How much of the strongest edges' slope a further blur takes away, whatever their contrast."""
    plain = grey.astype(np.float32)
    slopes = (
        cv2.magnitude(cv2.Sobel(level, -1, 1, 0), cv2.Sobel(level, -1, 0, 1))
        for level in (plain, cv2.GaussianBlur(plain, (0, 0), 2))
    )
    rank = _rank(grey.size, 0.005)
    sharp, soft = (float(np.partition(slope, rank, axis=None)[rank]) for slope in slopes)
    return max(0.0, 1 - soft / sharp) if sharp else 0.0


def _rank(count: int, share: float) -> int:
    """That of the value which `share` of the values exceed."""
    return int((count - 1) * (1 - share))
