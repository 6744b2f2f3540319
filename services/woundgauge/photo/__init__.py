"""Bytes to an upright sRGB picture."""

from woundgauge.photo.decode import PHOTO_SUFFIXES, Photo, decode_photo

__all__ = ["PHOTO_SUFFIXES", "Photo", "decode_photo"]
