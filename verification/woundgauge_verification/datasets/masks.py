"""Reads a mask whose values or colours stand for surfaces."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageFilter, ImageOps

from woundgauge.arrays import Mask, Pixels
from woundgauge.limits import check_photo_pixels
from woundgauge_verification.datasets.description import Description
from woundgauge_verification.datasets.label import Label
from woundgauge_verification.files import reading

MASK_SUFFIXES = frozenset({".png", ".bmp", ".tif", ".tiff", ".gif"})
_COLOUR_TOLERANCE = 48  # in 8-bit RGB distance


def read_mask(path: Path, description: Description) -> dict[str, Label]:
    with reading(path), Image.open(path) as stored:
        check_photo_pixels(*stored.size)
        picture = ImageOps.exif_transpose(stored)
        if any(surface.colours for surface in description.surfaces.values()):
            return _by_colour(picture, description)
        return _by_value(picture, description)


def _by_value(picture: Image.Image, description: Description) -> dict[str, Label]:
    values = np.asarray(picture)
    if values.ndim == 3:
        if picture.mode != "LA" and (values[..., :3] != values[..., :1]).any():
            raise ValueError("the mask is in colour; give each surface's colours in dataset.toml")
        values = values[..., 0]
    values = values.astype(np.uint8) if values.dtype == bool else values
    surfaces = description.surfaces
    declared = {0, *description.unused_values}
    declared.update(v for surface in surfaces.values() for v in surface.values + surface.ignore)
    if picture.mode == "1" and 1 not in declared:
        values = values * 255
    if (stray := values[~_among(values, list(declared))]).size:
        raise ValueError(
            f"no surface has the mask value {stray[0]}; list it in dataset.toml "
            "under a surface's values or ignore, or under unused_values"
        )
    return {
        name: Label(_among(values, surface.values), ~_among(values, surface.ignore))
        for name, surface in surfaces.items()
        if surface.values
    }


def _by_colour(picture: Image.Image, description: Description) -> dict[str, Label]:
    """Each pixel takes the nearest declared colour, since brushes blend at their edges."""
    surfaces = description.surfaces
    names = [*description.background_colours]
    names += [c for surface in surfaces.values() for c in surface.colours + surface.ignore_colours]
    names = list(dict.fromkeys(name.lower() for name in names))
    backdrop = Image.new("RGBA", picture.size, names[0])
    rgb = np.asarray(Image.alpha_composite(backdrop, picture.convert("RGBA")))[..., :3]
    nearest = np.zeros(rgb.shape[:2], np.uint8)
    least = np.full(rgb.shape[:2], np.inf, np.float32)
    for index, name in enumerate(names):
        distance = np.linalg.norm(rgb - np.array(ImageColor.getrgb(name), np.float32), axis=2)
        nearest[distance < least] = index
        least = np.minimum(least, distance)
    if (far := least > _COLOUR_TOLERANCE).any():
        solid = np.asarray(Image.fromarray(far.astype(np.uint8)).filter(ImageFilter.MinFilter(5)))
        if solid.any():
            raise ValueError(
                f"no surface has the colour #{bytes(rgb[solid > 0][0]).hex()}; list it in "
                "dataset.toml under a surface's colours or under background_colours"
            )

    def painted(colours: list[str]) -> Mask:
        return _among(nearest, [names.index(colour.lower()) for colour in colours])

    return {
        name: Label(painted(surface.colours), ~painted(surface.ignore_colours))
        for name, surface in surfaces.items()
        if surface.colours
    }


def _among(values: Pixels, wanted: list[int]) -> Mask:
    """As `np.isin`, several times faster for a few values."""
    found = np.zeros(values.shape, bool)
    for value in wanted:
        found |= values == value
    return found
