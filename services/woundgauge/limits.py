"""Limits that the server and the client share."""

from woundgauge.errors import LimitError

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".tif", ".tiff"}
    | {".heic", ".heif", ".hif", ".dcm", ".dicom"}
)
MAX_PHOTO_BYTES = 64 * 2**20
MAX_PHOTO_PIXELS = 120_000_000
MIN_PHOTO_SIDE = 64
MAX_WOUNDS = 200
MAX_SUPPLIED_POINTS = 100_000
# Room for a caller's mask beside the largest photo.
MAX_MESSAGE_BYTES = MAX_PHOTO_BYTES + 16 * 2**20


def check_photo_bytes(size: int) -> None:
    if size > MAX_PHOTO_BYTES:
        raise LimitError(
            "PHOTO_TOO_LARGE",
            f"The file has {size:,} bytes; the limit is {MAX_PHOTO_BYTES // 2**20} MB "
            f"({MAX_PHOTO_BYTES:,} bytes).",
        )


def check_photo_pixels(width: int, height: int) -> None:
    if width * height > MAX_PHOTO_PIXELS:
        raise LimitError(
            "PHOTO_TOO_MANY_PIXELS",
            f"The picture has {width} x {height} pixels; "
            f"the limit is {MAX_PHOTO_PIXELS // 10**6} megapixels.",
        )
