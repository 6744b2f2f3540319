"""The logic around the models, with a backend whose answers are plain to see."""

from dataclasses import dataclass, field

import numpy as np
import pytest

from woundgauge.dfu.detection import detect
from woundgauge.errors import BundleError, InvalidInputError
from woundgauge.inference.manifest import Dfu, Manifest, ModelFile, Network
from woundgauge.photo import Photo
from woundgauge.quantification.scores import Networks

RED = (170, 20, 20)


@dataclass
class SeesRed:
    """Outlines red, and calls a picture an ulcer if over 1% of it is red."""

    outlines: bool = True
    calls: list = field(default_factory=list)

    def run(self, model, pixels):
        self.calls.append((model, len(pixels)))
        red = pixels[..., 0].astype(int) > 3 * pixels[..., 1].astype(int) + 30
        if model == "outline":
            return np.where(red & self.outlines, 5, -5).astype(np.float32)[:, None]
        return np.where(red.mean((1, 2)) > 0.01, 0.9, 0.02).astype(np.float32)[:, None]


def networks(backend=None, **chosen):
    cnn = Network(file="cnn", sha256="", input_side=128)
    manifest = Manifest(
        outline=Network(file="outline", sha256="", input_side=416),
        dfu=Dfu(first=cnn, second=cnn, booster=ModelFile(file="b", sha256=""), **chosen),
        area_repeatability=0,
        recipe={},
        training_data=(),
    )
    return Networks(manifest, backend or SeesRed())


def skin(width, height, *spots):
    grain = np.random.default_rng(0).integers(-25, 25, (height // 8, width // 8, 1))
    pixels = (np.kron(grain, np.ones((8, 8, 1))) + np.array([200, 150, 130])).astype(np.uint8)
    for x, y, reach in spots:
        pixels[y - reach : y + reach, x - reach : x + reach] = RED
    return Photo(width, height, pixels)


def holds(region, x, y):
    return 0 < x - region.left < region.width and 0 < y - region.top < region.height


def test_a_close_up_finds_an_ulcer_too_small_for_the_whole_view():
    photo = skin(1200, 800, (1000, 150, 14))
    assert not detect(networks(SeesRed(outlines=False)), photo).regions
    (region,) = detect(networks(), photo).regions
    assert holds(region, 1000, 150) and region.width < 300


def test_regions_are_in_the_pixels_of_the_photo_not_of_its_reduced_copy():
    photo = Photo(4800, 3200, skin(1200, 800, (1000, 150, 14)).pixels)
    (region,) = detect(networks(), photo).regions
    assert holds(region, 4000, 600)


def test_an_ulcer_that_the_outline_misses_is_placed_in_the_whole_photo():
    (region,) = detect(networks(SeesRed(outlines=False)), skin(1200, 400, (600, 200, 150))).regions
    assert (region.left, region.top, region.width, region.height) == (0, 0, 1200, 400)


def test_a_patch_is_looked_at_once():
    backend = SeesRed()
    assert detect(networks(backend), skin(224, 224, (100, 100, 30))).regions
    assert backend.calls == [("dfu", 1)]


def test_many_wounds_cost_no_more_than_three_close_ups():
    backend = SeesRed()
    spots = [(x, y, 14) for x in range(100, 1200, 250) for y in (100, 400, 700)]
    assert len(detect(networks(backend), skin(1200, 800, *spots)).regions) == 3
    assert backend.calls == [("outline", 1), ("dfu", 4)]


def test_the_threshold_applies_to_the_calibrated_probability():
    photo = skin(224, 224, (100, 100, 30))
    line = {"calibration_slope": 0.5, "calibration_offset": -np.log(9)}  # odds of 9 become 1/3
    assert detect(networks(**line), photo).probability == pytest.approx(0.25)
    assert detect(networks(**line, threshold=0.24), photo).regions
    assert not detect(networks(**line, threshold=0.26), photo).regions


def test_the_quality_gate_applies():
    with pytest.raises(InvalidInputError, match="too dark"):
        detect(networks(), Photo(224, 224, skin(224, 224).pixels // 16))


def test_a_bundle_without_a_classifier_says_so():
    without = networks().manifest.model_copy(update={"dfu": None})
    with pytest.raises(BundleError, match="no ulcer classifier"):
        detect(Networks(without, SeesRed()), skin(224, 224))
