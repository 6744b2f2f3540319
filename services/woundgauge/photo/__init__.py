"""Bytes to an upright sRGB picture."""

from woundgauge.limits import PHOTO_SUFFIXES
from woundgauge.photo.decode import Photo, decode_photo

__all__ = ["PHOTO_SUFFIXES", "Photo", "decode_photo"]
