"""Any pixel format and colour space to 8-bit sRGB."""

import io
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageCms

from woundgauge.errors import InvalidInputError

# Linear light to sRGB's primaries, by the H.273 code that HEIC may carry in place of a profile.
_TO_SRGB_PRIMARIES = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    12: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]],
}
_HDR_TRANSFERS = (16, 18)  # H.273: PQ and HLG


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


def to_srgb(
    picture: Image.Image, profile: bytes | None, nclx: dict[str, int] | None
) -> Image.Image:
    if profile and (transform := _transform(profile, picture.mode)):
        return transform.apply(picture)
    if picture.mode != "RGB":
        return picture.convert("RGB")
    if profile or not nclx:
        return picture
    if nclx["transfer_characteristics"] in _HDR_TRANSFERS:
        raise InvalidInputError(
            "PHOTO_UNSUPPORTED", "The picture is in PQ or HLG high dynamic range. Export it as SDR."
        )
    matrix = _TO_SRGB_PRIMARIES.get(nclx["color_primaries"])
    return _change_primaries(picture, matrix) if matrix else picture


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a broken profile, which viewers also read as sRGB."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB IEC61966"):
            return None
        return ImageCms.buildTransform(
            source, ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        )
    except (OSError, ImageCms.PyCMSError):
        return None


def _change_primaries(picture: Image.Image, matrix: list[list[float]]) -> Image.Image:
    level = np.linspace(0, 1, 256, dtype=np.float32)
    to_linear = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    linear = cv2.transform(cv2.LUT(np.asarray(picture), to_linear), np.array(matrix))
    midpoints = (to_linear[1:] + to_linear[:-1]) / 2
    return Image.fromarray(np.searchsorted(midpoints, linear).astype(np.uint8))
