"""The device's findings as a label to start from."""

import io
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image

import woundgauge
from woundgauge.arrays import Pixels
from woundgauge_lab.workbench.classes import NONE, LabelClass


@cache
def _device() -> "woundgauge.Client":
    return woundgauge.Client()


def predict(photo: bytes, classes: Sequence[LabelClass]) -> tuple[Pixels, str]:
    """The class values, and the digest of the bundle that found them."""
    reply = _device().quantify(photo, include_masks=True)
    found = {
        surface.name: np.asarray(Image.open(io.BytesIO(surface.mask_png))) > 0
        for surface in (reply.wound, *reply.surfaces)
    }
    known, bed = {each.name: each for each in classes}, found[reply.wound.name]
    mask = np.zeros(bed.shape, np.uint8)
    for name, present in found.items():
        # A sign may overlap the bed's edge, but a pixel has one class, and the edge must not move.
        if each := known.get(name):
            mask[present & (bed if each.place == "bed" else mask == NONE)] = each.value
    return mask, reply.bundle_digest
