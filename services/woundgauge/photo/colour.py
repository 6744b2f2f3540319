"""Any pixel format and colour space to 8-bit sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageCms

from woundgauge.arrays import Floats, Pixels
from woundgauge.errors import InvalidInputError

# Linear light to sRGB's primaries, by the H.273 code that HEIC may carry in place of a profile.
_TO_SRGB_PRIMARIES = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    12: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]],
}
_HDR_TRANSFERS = (16, 18)  # H.273: PQ and HLG
_LEVELS = np.linspace(0, 1, 256)
_TO_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_TO_LINEAR = (65535 * _TO_LINEAR).round().astype(np.uint16)
_FROM_LINEAR = np.interp(np.arange(65536), _TO_LINEAR, np.arange(256)).round().astype(np.uint8)
_STRIP_PIXELS = 2**15  # stays in the cache through all three steps
_PROBE = (np.indices((18, 18, 18)).reshape(3, -1).T[None] * 15).astype(np.uint8, order="C")


def eight_bit(picture: Image.Image) -> Image.Image:
    """An opaque L, RGB or CMYK picture. Transparency shows white, as in a viewer."""
    if picture.mode.startswith("I"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        layer = picture if picture.mode == "RGBA" else picture.convert("RGBA")
        opaque = Image.new("RGB", picture.size, "white")
        opaque.paste(layer, mask=layer)
        return opaque
    return picture if picture.mode in ("L", "RGB", "CMYK") else picture.convert("RGB")


def to_srgb(picture: Image.Image, profile: bytes | None, nclx: dict[str, int] | None) -> Pixels:
    if profile and (convert := _conversion(profile, picture.mode)):
        return convert(picture)
    if picture.mode != "RGB":
        return np.asarray(picture.convert("RGB"))
    if profile or not nclx:
        return np.asarray(picture)
    if nclx["transfer_characteristics"] in _HDR_TRANSFERS:
        raise InvalidInputError(
            "PHOTO_UNSUPPORTED", "The picture is in PQ or HLG high dynamic range. Export it as SDR."
        )
    matrix = _TO_SRGB_PRIMARIES.get(nclx["color_primaries"])
    return _change_primaries(np.array(matrix), picture) if matrix else np.asarray(picture)


@lru_cache(maxsize=8)
def _conversion(profile: bytes, mode: str) -> Callable[[Image.Image], Pixels] | None:
    """None for sRGB itself, and for a broken profile, which viewers also read as sRGB."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB IEC61966"):
            return None
        srgb = ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(source, srgb, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except (OSError, ImageCms.PyCMSError):
        return None

    def exactly(picture: Image.Image) -> Pixels:
        return np.asarray(transform.apply(picture))

    if mode != "RGB" or not source.profile.is_matrix_shaper:
        return exactly
    # Several times as fast, and right where only the primaries differ, as in a phone's Display P3.
    matrix = np.linalg.solve(_primaries(srgb), _primaries(source.profile))
    quickly, probe = partial(_change_primaries, matrix), Image.fromarray(_PROBE)
    return quickly if cv2.absdiff(quickly(probe), exactly(probe)).max() <= 1 else exactly


def _primaries(profile: Any) -> Floats:
    colorants = (profile.red_colorant, profile.green_colorant, profile.blue_colorant)
    return np.transpose([colorant[0] if colorant else (0, 0, 0) for colorant in colorants])


def _change_primaries(matrix: Floats, picture: Image.Image) -> Pixels:
    pixels = np.array(picture)
    for strip in np.array_split(pixels, min(len(pixels), 1 + pixels[..., 0].size // _STRIP_PIXELS)):
        cv2.LUT(cv2.transform(cv2.LUT(strip, _TO_LINEAR), matrix), _FROM_LINEAR, strip)
    return pixels
