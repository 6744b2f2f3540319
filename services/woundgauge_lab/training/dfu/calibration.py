"""Chooses the calibration and the threshold, on `tune` photos as the device would see them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.optimize import minimize

from woundgauge.arrays import Floats, Mask
from woundgauge.dfu.detection import classifier_of, raw_logits
from woundgauge.dfu.views import choose_views
from woundgauge.inference.manifest import Dfu
from woundgauge.photo import Photo
from woundgauge.quantification.scores import Networks, sigmoid
from woundgauge_lab.training.dfu.sources import Source
from woundgauge_lab.training.retakes import retakes
from woundgauge_verification.datasets.wound_free import ENLARGED, draw_crops


def calibrated(networks: Networks, tune: Sequence[Source], recall: float) -> Dfu:
    dfu = classifier_of(networks.manifest)
    photos, truth = zip(*_photos(tune), strict=True)
    logits, ulcers = _logits(networks, photos), np.array(truth)
    slope, offset = platt_line(logits, ulcers)
    # On the photos alone, the threshold would rest on one or two scores, which a retake moves.
    of_ulcers = np.append(logits[ulcers], _logits(networks, _retaken_ulcers(tune)))
    threshold = threshold_for(sigmoid(slope * of_ulcers + offset), recall)
    chosen = {"calibration_slope": slope, "calibration_offset": offset, "threshold": threshold}
    return Dfu(**dfu.model_dump() | chosen)


def platt_line(logits: Floats, ulcers: Mask) -> tuple[float, float]:
    """Platt's scaling, with both classes weighing the same."""
    own_class = np.where(ulcers, ulcers.sum(), (~ulcers).sum())
    # His soft targets keep the slope finite when the classes do not overlap.
    targets = np.abs(ulcers - 1 / (own_class + 2))

    def loss(line: Floats) -> float:
        scaled = line[0] * logits + line[1]
        return float(((np.logaddexp(0, scaled) - targets * scaled) / own_class).sum())

    slope, offset = minimize(loss, [1.0, 0.0], bounds=[(0.01, None), (None, None)]).x
    return round(float(slope), 4), round(float(offset), 4)


def threshold_for(of_ulcers: Floats, recall: float) -> float:
    """The highest that keeps `recall`. Never over a half: a likely ulcer is always reported."""
    highest = np.quantile(of_ulcers, 1 - recall, method="lower")
    return float(np.clip(np.floor(highest * 1e4) / 1e4, 1e-4, 0.5))


def _logits(networks: Networks, photos: Iterable[Photo]) -> Floats:
    side = classifier_of(networks.manifest).first.input_side
    return np.array(
        [raw_logits(networks, each, choose_views(networks, each, side)).max() for each in photos]
    )


def _retaken_ulcers(tune: Sequence[Source]) -> Iterator[Photo]:
    rng = np.random.default_rng(0)
    for source in tune:
        if source.ulcer:
            yield from (Photo.of(pixels) for pixels, _ in retakes(source.pixels, rng))


def _photos(tune: Sequence[Source]) -> Iterator[tuple[Photo, bool]]:
    for source in tune:
        if source.ulcer or source.clear is None or source.clear.all():
            yield source.photo, bool(source.ulcer)
        if source.ulcer and source.clear is not None:
            for crop in draw_crops(source.case.id, source.pixels, ~source.clear):
                for side in (crop.side, ENLARGED * crop.side):  # as a patch, and with close-ups
                    yield Photo(side, side, np.ascontiguousarray(crop.of(source.pixels))), False
