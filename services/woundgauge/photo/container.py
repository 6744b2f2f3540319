"""Opens a photo's file and refuses a bad one from its headers, before any pixel is decoded."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import pillow_heif
from PIL import Image, JpegImagePlugin, TiffImagePlugin, UnidentifiedImageError

from woundgauge.errors import InvalidInputError, WoundgaugeError
from woundgauge.limits import check_photo_bytes, check_photo_pixels

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# `check_photo_pixels` stands in for Pillow's own guard, which warns below our limit.
Image.MAX_IMAGE_PIXELS = None

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF")  # JPEG covers MPO
_END_MARKS = {"JPEG": b"\xff\xd9", "MPO": b"\xff\xd9", "PNG": b"IEND"}


def open_picture(data: bytes) -> Image.Image:
    if not data:
        raise InvalidInputError("PHOTO_EMPTY", "The file is empty (0 bytes).")
    check_photo_bytes(len(data))
    if data[128:132] == b"DICM":
        from woundgauge.photo.dicom import open_dicom  # pydicom takes long to import

        return open_dicom(data)
    stream = io.BytesIO(data)
    try:
        picture = Image.open(stream, formats=_FORMATS)
    except UnidentifiedImageError:
        raise InvalidInputError(
            "PHOTO_UNSUPPORTED",
            "The file is not a JPEG, PNG, WebP, TIFF, HEIC or DICOM picture, "
            "or is truncated or damaged in its header.",
        ) from None
    check_photo_pixels(*picture.size)
    if _is_truncated(picture, data, header_end=stream.tell()):
        raise InvalidInputError(
            "PHOTO_TRUNCATED", f"The {picture.format} file is truncated. Send it again whole."
        )
    if isinstance(picture, JpegImagePlugin.JpegImageFile):
        # Near each block's end the decoder leaves its fast path, then waits for the interpreter.
        picture.decodermaxblock = len(data)
    return picture


@contextmanager
def damage_is_refused() -> Iterator[None]:
    """Decoders raise nearly any exception on a damaged file, and may quote its contents."""
    try:
        yield
    except (WoundgaugeError, MemoryError):
        raise
    except Exception as error:
        raise InvalidInputError(
            "PHOTO_DAMAGED", "The picture is truncated or damaged, and cannot be decoded."
        ) from error


def _is_truncated(picture: Image.Image, data: bytes, header_end: int) -> bool:
    if isinstance(picture, TiffImagePlugin.TiffImageFile):
        starts = picture.tag_v2.get(TiffImagePlugin.STRIPOFFSETS, ())
        lengths = picture.tag_v2.get(TiffImagePlugin.STRIPBYTECOUNTS, ())
        return any(a + n > len(data) for a, n in zip(starts, lengths, strict=False))
    # Searched for, since phones append video and other trailers after the picture's end.
    mark = _END_MARKS.get(picture.format or "")
    return mark is not None and data.rfind(mark, header_end) < 0
