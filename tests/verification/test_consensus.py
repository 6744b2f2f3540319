import numpy as np
import pytest

from verification.made_up import FakeDevice, figure_of, make_labels, result_of, run
from woundgauge_verification.datasets import Dataset, Label, find_datasets
from woundgauge_verification.datasets.consensus import RULES, consensus
from woundgauge_verification.metrics import agreement


def votes(*rows):
    """Each row is an annotator: 1 present, 0 absent, ? unsure."""
    cells = [np.array([list(row)]) for row in rows]
    return [Label(row == "1", row != "?") for row in cells]


def text(label):
    return "".join(np.where(label.known, np.where(label.present, "1", "0"), "?")[0])


@pytest.mark.parametrize("rule", ["median", "mean"])
def test_a_consensus_needs_a_strict_majority(rule):
    assert text(consensus(votes("11110", "11100", "11000", "10000"), rule)) == "11000"


@pytest.mark.parametrize("rule", RULES)
def test_a_pixel_that_most_were_unsure_of_is_unknown(rule):
    assert text(consensus(votes("1?10", "??10", "1100"), rule))[:2] == "1?"


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("row", ["0000", "1111", "0110"])
def test_unanimous_annotators_are_the_consensus(rule, row):
    assert text(consensus(votes(row, row, row), rule)) == row


def test_staple_discounts_careless_annotators():
    rng = np.random.default_rng(0)
    truth = np.zeros((60, 60), bool)
    truth[10:40, 10:40] = True
    masks = [truth ^ (rng.random(truth.shape) < slips) for slips in (0.01, 0.01, 0.4, 0.4, 0.4)]
    labels = [Label(mask, np.ones_like(mask)) for mask in masks]
    errors = {rule: (consensus(labels, rule).present != truth).sum() for rule in RULES}
    assert errors["staple"] < errors["median"] / 3


def test_an_annotator_who_skipped_a_case_has_no_vote(clinic):
    root = clinic.root.parent / "labels"
    make_labels(root, clinic, {"a": lambda v: v, "b": np.zeros_like, "c": np.zeros_like})
    for skipped in root.glob("annotators/[bc]/c00.*"):
        skipped.unlink()
    labels = find_datasets([root.parent])[1]
    assert [labels.reference(c)["wound"].present.any() for c in labels.cases[:2]] == [True, False]


@pytest.mark.parametrize(
    ("surface", "pairwise_dice", "iou_to_the_others"),
    [
        ("wound", 0.82, 0.81),
        ("granulation", 0.45, 0.38),
        ("slough", 0.35, 0.25),
        ("epithelial", 0.26, 0.08),
        ("necrosis", 0.21, 0.47),
    ],
)
def test_the_published_agreement_of_lutseg_is_reproduced(
    lutseg_panels, surface, pairwise_dice, iou_to_the_others
):
    panels = [panel for panel in lutseg_panels if panel.surface == surface]
    with_photos = [panel for panel in panels if "/" not in panel.case_id]
    assert (len(panels), len(with_photos)) == (46, 13)
    pairs = [score for panel in panels for score in agreement.pairwise_dice(panel)]
    others = [match.annotator_iou for panel in with_photos for match in agreement.matches(panel)]
    assert np.mean(pairs) == pytest.approx(pairwise_dice, abs=0.02)
    assert np.mean(others) == pytest.approx(iou_to_the_others, abs=0.02)


@pytest.fixture(scope="module")
def lutseg(shared):
    return Dataset.load(shared / "data" / "lutseg")


@pytest.fixture(scope="module")
def lutseg_panels(lutseg):
    return list(agreement.panels(lutseg, lutseg.annotations))


def test_all_three_rules_run_on_dermx(shared):
    dermx = Dataset.load(shared / "data" / "dermx")
    assert len(dermx.annotations) == 63
    for panel in agreement.panels(dermx, ["d01", "d02", "d03"]):
        median, mean, staple = (consensus([*panel.labels.values()], rule) for rule in RULES)
        assert len(panel.labels) == 8
        assert agreement.overlap("IoU", median, mean) == 1
        marks = np.sum([label.present for label in panel.labels.values()], axis=0)
        assert staple.present[marks == 8].all() and not staple.present[marks == 0].any()
        assert staple.present.any() and agreement.overlap("IoU", median, staple) < 1


@pytest.mark.parametrize(("alter", "leads"), [(lambda m: m, True), (np.zeros_like, False)])
def test_the_device_is_scored_against_the_five_clinicians(lutseg, alter, leads):
    device = FakeDevice([lutseg], alter, surfaces=("wound", "epithelial"))
    report = run(device, [], "REQ-WOUND-LUTSEG", datasets=[lutseg])
    result = result_of(report, "REQ-WOUND-LUTSEG")
    *clinicians, (_, comparisons, clinician, _) = result.scenarios[0].tables[0].rows
    assert (len(clinicians), comparisons, round(clinician, 2)) == (5, 65, 0.81)
    lead = figure_of(report, "REQ-WOUND-LUTSEG", "Device's IoU minus").estimate
    assert (lead.value > 0, lead.groups, lead.low) == (leads, 2, None)
    assert result.verdict == "INSUFFICIENT EVIDENCE"
