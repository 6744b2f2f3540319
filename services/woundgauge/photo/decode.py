"""Decodes a photo once, at the smallest scale that serves."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from PIL import ExifTags, Image

from woundgauge.arrays import Pixels
from woundgauge.photo.colour import eight_bit, to_srgb
from woundgauge.photo.container import damage_is_refused, open_picture

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SWAPS_SIDES = (5, 6, 7, 8)


@dataclass(frozen=True)
class Photo:
    """An upright photo of `width` x `height`, whose sRGB `pixels` may be held smaller."""

    width: int
    height: int
    pixels: Pixels
    focal_length_mm: float | None = None
    focal_length_35mm: float | None = None
    digital_zoom: float | None = None

    @classmethod
    def of(cls, pixels: Pixels) -> "Photo":
        return cls(pixels.shape[1], pixels.shape[0], pixels)

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


def decode_photo(data: bytes, long_side: int | None = None) -> Photo:
    """Decode `data`, halving it while its long side stays at least `long_side`."""
    with damage_is_refused():
        picture = open_picture(data)
        profile = picture.info.get("icc_profile")
        if picture.format == "TIFF":
            picture.load()  # Pillow turns a TIFF upright as it loads, and drops the tag
        width, height = picture.size
        # Every format shrinks by the same power of two as JPEG, so that all give one picture.
        shrink = 1
        while long_side and max(width, height) >= 2 * shrink * long_side:
            shrink *= 2
        picture.draft(None, (max(1, width // shrink), max(1, height // shrink)))
        remaining = shrink // round(max(width, height) / max(picture.size))
        picture.load()
        exif = picture.getexif()
        camera = exif.get_ifd(ExifTags.IFD.Exif)
        nclx = picture.info.get("nclx_profile")
        picture = eight_bit(picture)
        if remaining > 1:
            picture = picture.reduce(remaining)
        orientation = exif.get(ExifTags.Base.Orientation)
        if orientation in _TO_UPRIGHT:
            picture = picture.transpose(_TO_UPRIGHT[orientation])
        pixels = to_srgb(picture, profile, nclx)
    if orientation in _SWAPS_SIDES:
        width, height = height, width
    return Photo(
        width,
        height,
        pixels,
        _positive(camera.get(ExifTags.Base.FocalLength)),
        _positive(camera.get(ExifTags.Base.FocalLengthIn35mmFilm)),
        _positive(camera.get(ExifTags.Base.DigitalZoomRatio)),
    )


def _positive(tag: object) -> float | None:
    """Cameras write 0, or 0/0, for a value that they do not know."""
    return float(tag) if isinstance(tag, Real) and 0 < float(tag) < np.inf else None
