"""The path of one photo, from its pixels to the probability of an ulcer."""

from dataclasses import dataclass

import numpy as np

from woundgauge.arrays import Floats
from woundgauge.dfu.views import choose_views
from woundgauge.errors import BundleError
from woundgauge.geometry.raster import Raster, View
from woundgauge.inference.manifest import Dfu, Manifest
from woundgauge.photo import Photo
from woundgauge.photo.quality import Quality, measure_quality
from woundgauge.quantification.scores import Networks, logit, sigmoid

_SUREST = 1e-6  # beyond this, a single-precision probability says nothing


@dataclass(frozen=True)
class Region:
    left: int
    top: int
    width: int
    height: int
    probability: float


@dataclass(frozen=True)
class Detection:
    probability: float
    regions: list[Region]  # those at or over the threshold, most probable first
    quality: Quality


def classifier_of(manifest: Manifest) -> Dfu:
    if manifest.dfu is None:
        raise BundleError(
            "CLASSIFIER_MISSING",
            "This bundle has no ulcer classifier. Add one with `woundgauge train --ulcer`.",
        )
    return manifest.dfu


def detect(networks: Networks, photo: Photo) -> Detection:
    dfu = classifier_of(networks.manifest)
    quality = measure_quality(photo)
    if quality.problem:
        raise quality.problem
    views = choose_views(networks, photo, dfu.first.input_side)
    logits = dfu.calibration_slope * raw_logits(networks, photo, views) + dfu.calibration_offset
    whole, *close_ups = regions = [
        _region(view, photo, float(probability))
        for view, probability in zip(views, sigmoid(logits), strict=True)
    ]
    found = [region for region in close_ups if region.probability >= dfu.threshold]
    if not found and whole.probability >= dfu.threshold:
        found = [whole]
    found.sort(key=lambda region: -region.probability)
    return Detection(max(region.probability for region in regions), found, quality)


def raw_logits(networks: Networks, photo: Photo, views: list[View]) -> Floats:
    """The booster's logit for each view, before calibration."""
    pixels = np.stack([Raster.of(photo).resampled(view, outside=0).values for view in views])
    raw = networks.backend.run("dfu", pixels)[:, 0].astype(float)
    return np.array([logit(each) for each in raw.clip(_SUREST, 1 - _SUREST)])


def _region(view: View, photo: Photo, probability: float) -> Region:
    start, end = np.reshape(view.bounds, (2, 2)).round().clip(0, photo.size).astype(int)
    (left, top), (width, height) = start.tolist(), (end - start).tolist()
    return Region(left, top, width, height, probability)
