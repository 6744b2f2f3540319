"""What the ulcer scenarios rest on."""

import pytest

from woundgauge.api.dfu import classifier_digest
from woundgauge.inference.bundle import Bundle
from woundgauge.photo import decode_photo
from woundgauge_verification.datasets import Case, Dataset
from woundgauge_verification.datasets.wound_free import draw_crops, fixed_crops
from woundgauge_verification.protocols.ulcer_members import Members
from woundgauge_verification.protocols.ulcer_sample import Classified, right_share


def test_the_listed_crops_are_the_seeded_ones_and_keep_their_promises(shared):
    dataset, counted = Dataset.load(shared / "data/fuseg"), 0
    for case in dataset.cases:
        if case.split == "test" and (wound := dataset.reference(case)["wound"].present).any():
            pixels = decode_photo(case.image.read_bytes()).pixels
            crops = fixed_crops("fuseg", case.id)
            assert crops == draw_crops(case.id, pixels, wound)
            for crop in crops:
                left, top, side = crop
                near = wound[
                    max(top - 16, 0) : top + side + 16, max(left - 16, 0) : left + side + 16
                ]
                assert side >= 160 and not near.any()
                assert all(crop.of(pixels).any(axis=(along, 2)).all() for along in (0, 1))
            counted += len(crops)
    assert counted >= 100


@pytest.mark.parametrize("ulcer", [True, False])
def test_a_refused_photo_counts_as_wrong(ulcer):
    refused = Classified("a", Case("a", None, "test", "g", {}), ulcer, b"", None)
    assert right_share([refused], ulcer).value == 0 and refused.probability == (not ulcer)


def test_the_recorded_scores_are_those_of_the_shipped_classifier():
    assert Members.read().classifier_digest == classifier_digest(Bundle.load().manifest.dfu)
