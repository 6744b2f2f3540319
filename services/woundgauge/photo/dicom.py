"""DICOM photographs (VL Photographic and Secondary Capture)."""

import io

import numpy as np
import pydicom
from PIL import Image
from pydicom.pixels import apply_color_lut, pixel_array

from woundgauge.errors import InvalidInputError
from woundgauge.limits import check_photo_pixels

# pydicom's warnings quote the values of a patient's record.
pydicom.config.settings.reading_validation_mode = pydicom.config.IGNORE


def open_dicom(data: bytes) -> Image.Image:
    """The first frame, with its colour profile."""
    record = pydicom.dcmread(io.BytesIO(data))
    if "PixelData" not in record:
        raise InvalidInputError(
            "PHOTO_UNSUPPORTED", "The DICOM file holds no picture, or is truncated before it."
        )
    check_photo_pixels(record.Columns, record.Rows)
    across, down = record.get("PixelAspectRatio") or (1, 1)
    if across != down:
        raise InvalidInputError("PHOTO_UNSUPPORTED", "The DICOM picture's pixels are not square.")
    pixels, bits = pixel_array(record, index=0), record.BitsStored
    if record.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, record)
        bits = 8 * pixels.itemsize
    picture = Image.fromarray((pixels >> max(0, bits - 8)).astype(np.uint8))
    picture.info["icc_profile"] = record.get("ICCProfile")
    return picture
