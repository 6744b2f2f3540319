"""The device's findings as a label to start from."""

import io
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image

import woundgauge
from woundgauge.arrays import Pixels
from woundgauge_lab.workbench.classes import LabelClass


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
    values = {each.name: each.value for each in classes}
    mask = np.zeros(found[reply.wound.name].shape, np.uint8)
    for name, present in found.items():
        if name in values:
            mask[present] = values[name]
    return mask, reply.bundle_digest
