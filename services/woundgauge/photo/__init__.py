"""Bytes to an upright sRGB picture."""

from woundgauge.photo.decode import Photo, decode_photo

__all__ = ["Photo", "decode_photo"]
