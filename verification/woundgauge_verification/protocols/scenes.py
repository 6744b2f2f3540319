"""Synthetic photos, and one picture saved in every way that people send."""

import io
import struct
from functools import cache

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageCms

from woundgauge.arrays import Pixels
from woundgauge.phantom import Phantom, draw_phantom
from woundgauge_verification.protocols.scoring import encoded

# What a camera stores for each EXIF orientation, from the upright picture.
_STORED = {
    1: lambda p: p,
    2: np.fliplr,
    3: lambda p: np.rot90(p, 2),
    4: np.flipud,
    5: lambda p: p.swapaxes(0, 1),
    6: np.rot90,
    7: lambda p: np.rot90(p, 2).swapaxes(0, 1),
    8: lambda p: np.rot90(p, -1),
}
_P3_PRIMARIES = {  # in the profile's D50 XYZ
    b"rXYZ": (0.51512, 0.24120, -0.00105),
    b"gXYZ": (0.29198, 0.69225, 0.04189),
    b"bXYZ": (0.15710, 0.06657, 0.78407),
}


@cache
def scene() -> Phantom:
    """A synthetic wound on the left and a marker on the right, seen squarely."""
    return draw_phantom(size=(1024, 768))


@cache
def scene_pixels() -> Pixels:
    return np.asarray(Image.open(io.BytesIO(scene().jpeg)))


def scene_without_wound() -> bytes:
    """Its right part: skin and the marker."""
    return encoded(scene_pixels()[:, 560:], "JPEG", quality=90)


def in_each_orientation(pixels: Pixels) -> dict[str, bytes]:
    files = {}
    for orientation, store in _STORED.items():
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        stored = np.ascontiguousarray(store(pixels))  # type: ignore[operator]
        files[f"EXIF orientation {orientation}"] = encoded(stored, "JPEG", quality=95, exif=exif)
    return files


def in_each_format(pixels: Pixels) -> dict[str, bytes]:
    picture = Image.fromarray(pixels)

    def saved(image: Image.Image, kind: str, **options: object) -> bytes:
        file = io.BytesIO()
        image.save(file, kind, **options)
        return file.getvalue()

    srgb, p3 = ImageCms.createProfile("sRGB"), _display_p3()
    wide = ImageCms.profileToProfile(picture, srgb, ImageCms.ImageCmsProfile(io.BytesIO(p3)))
    assert wide
    return {
        "progressive JPEG": saved(picture, "JPEG", quality=95, progressive=True),
        "CMYK JPEG": saved(picture.convert("CMYK"), "JPEG", quality=95),
        "Display P3 JPEG": saved(wide, "JPEG", quality=95, icc_profile=p3),
        "MPO": saved(picture, "MPO", quality=95, save_all=True, append_images=[picture.reduce(4)]),
        "16-bit PNG": cv2.imencode(".png", pixels[..., ::-1] * np.uint16(257))[1].tobytes(),
        "PNG with alpha": saved(picture.convert("RGBA"), "PNG"),
        "WebP": saved(picture, "WEBP", quality=95),
        "TIFF": saved(picture, "TIFF"),
        "HEIC": saved(picture, "HEIF", quality=85),
        "DICOM": _dicom(pixels),
    }


def with_a_palette(pixels: Pixels) -> tuple[Pixels, bytes]:
    """The picture reduced to 256 colours, and that as a palette PNG."""
    reduced, file = Image.fromarray(pixels).quantize(kmeans=1), io.BytesIO()
    reduced.save(file, "PNG")
    return np.asarray(reduced.convert("RGB")), file.getvalue()


def _display_p3() -> bytes:
    """sRGB's profile with P3's primaries; the two share their tone curve."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in _P3_PRIMARIES.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 2**16) for value in xyz))
    return bytes(profile)


def _dicom(pixels: Pixels) -> bytes:
    import pydicom

    record, file = pydicom.Dataset(), io.BytesIO()
    record.SOPClassUID = pydicom.uid.VLPhotographicImageStorage
    record.set_pixel_data(pixels, "RGB", 8)
    record.save_as(file, enforce_file_format=True)
    return file.getvalue()
