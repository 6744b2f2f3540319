import itertools
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import shapely

from woundgauge.geometry.raster import Raster, View
from woundgauge.inference.manifest import Decisions
from woundgauge.quantification.anatomy import Patch, Wound, dissect, trace_beds
from woundgauge.quantification.scores import Crop
from woundgauge.surfaces import BED_TISSUES, SURFACES

FRAME = View(0, 0, 800, 600, 48, 48)


def random_logits(rng):
    """Smooth, and in half the cases tied and saturated, so that edges touch and coincide."""
    values = cv2.resize(rng.normal(-1, 4, (5, 5)).astype(np.float32), (48, 48))
    return Raster(FRAME, values.round().clip(-2, 2) if rng.random() < 0.5 else values)


def check_anatomy(seed):
    rng = np.random.default_rng(seed)
    crop, photo = (
        Crop(FRAME, {n: random_logits(rng) for n in SURFACES}),
        shapely.box(0, 0, 800, 600),
    )
    beds = trace_beds(crop.logits["wound"], Decisions(), photo)
    wounds = dissect(beds, [crop], Decisions(), photo)
    for wound in wounds:
        for name, patch in wound.surfaces.items():
            in_bed = patch.shape.intersection(wound.bed.shape).area
            assert in_bed == pytest.approx(patch.shape.area * (name in BED_TISSUES), abs=1)
    shapes = [patch.shape for wound in wounds for patch in wound.surfaces.values()]
    assert all(a.intersection(b).area < 1 for a, b in itertools.combinations(shapes, 2))


@pytest.mark.parametrize("seed", range(40))
def test_any_scores_give_surfaces_in_their_place_that_do_not_overlap(seed):
    check_anatomy(seed)


def test_skin_between_two_wounds_goes_to_the_nearer():
    beds = [
        Patch(shapely.MultiPolygon([shapely.box(x, 250, x + 100, 350)])) for x in (100, 400)
    ]  # the line between them is at x = 300
    logits = {name: Raster(FRAME, np.full((48, 48), -5, np.float32)) for name in SURFACES}
    logits["callus"].values[:] = 5
    wounds = dissect(beds, [Crop(FRAME, logits)], Decisions(), shapely.box(0, 0, 800, 600))
    areas = [wound.surfaces["callus"].shape.area for wound in wounds]
    assert areas == pytest.approx([300 * 600 - 100**2, 500 * 600 - 100**2], rel=0.01)


@pytest.mark.parametrize(("confidence", "error"), [(0.99, 0.1), (0.8, 0.4), (None, 0)])
def test_a_doubtful_edge_has_a_wider_error_and_a_supplied_one_none(confidence, error):
    manifest = SimpleNamespace(area_repeatability=0.1, area_error_per_doubt=2)
    assert Wound(Patch(shapely.MultiPolygon(), confidence)).area_error(manifest) == pytest.approx(
        error
    )
