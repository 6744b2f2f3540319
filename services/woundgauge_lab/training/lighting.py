"""Other light, other skin and other cameras."""

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from woundgauge.arrays import Mask, Pixels
from woundgauge_lab.training.clutter import smooth_noise

_WASHED_OUT_SHARE = 0.15


def relight(pixels: Pixels, wound: Mask, rng: Generator) -> Pixels:
    side = len(pixels)
    strength = rng.choice([0.4, 1.0, 1.6], p=[0.4, 0.45, 0.15])
    light = pixels.astype(np.float32)
    if rng.random() < 0.2:
        # The change fades far from the edge, or it would give the outline away.
        near = cv2.blur(cv2.dilate(wound.astype(np.float32), np.ones((9, 9))), (25, 25))
        melanin = rng.uniform(0.35, 0.8) ** np.array([0.9, 1.05, 1.12], np.float32)
        light *= melanin + (1 - melanin) * near[..., None] * np.float32(rng.uniform(0.3, 0.9))
    if rng.random() < 0.4:
        light *= np.exp(0.15 * np.float32(strength) * smooth_noise(side, 3, 3, rng))[..., None]
    glare = rng.uniform(0.3, 1) if rng.random() < _WASHED_OUT_SHARE else 0.0
    saturation = np.exp(rng.normal(-0.6 * glare, 0.2 * strength))
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11])
    mix *= np.exp(rng.normal(-0.03, 0.16 * strength) + rng.normal(0, 0.06 * strength, (3, 1)))
    pixels = cv2.transform(light, mix).clip(0, 255).astype(np.uint8)
    haze = max(0.0, rng.normal(0.2 * glare, 0.06 * strength))
    curve = haze + (1 - haze) * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.18 * strength))
    return _degrade(cv2.LUT(pixels, (255 * curve).round().astype(np.uint8)), rng)


def blanch(pixels: Pixels, wound: Mask, rng: Generator) -> None:
    """Bring the wound's colour nearer to the skin's, as in a pale and shallow ulcer."""
    around = cv2.dilate(wound.view(np.uint8), np.ones((21, 21))) > wound
    if around.any():
        shift = rng.uniform(0.2, 0.6) * (pixels[around].mean(axis=0) - pixels[wound].mean(axis=0))
        alpha = cv2.GaussianBlur(wound.astype(np.float32), (0, 0), rng.uniform(1, 3))
        pixels[:] = (pixels + alpha[..., None] * shift.astype(np.float32)).clip(0, 255)


def with_few_colours(pixels: Pixels, rng: Generator) -> Pixels:
    """As in a part of a photo that was saved with a palette."""
    reduced = Image.fromarray(pixels).quantize(int(rng.integers(48, 257)))
    return np.asarray(reduced.convert("RGB"))


def _degrade(pixels: Pixels, rng: Generator) -> Pixels:
    focus = rng.random()
    if focus < 0.3:
        blurred = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 1.6))
        pixels = blurred if focus < 0.18 else cv2.addWeighted(pixels, 1.7, blurred, -0.7, 0)
    if rng.random() < 0.2:
        noise = np.frombuffer(rng.bytes(pixels.size), np.uint8).reshape(pixels.shape)
        gain = rng.uniform(0.01, 0.09)
        pixels = cv2.addWeighted(pixels, 1, noise, gain, -127.5 * gain)
    if rng.random() < 0.15:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))]
        pixels = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
        )
    return pixels
