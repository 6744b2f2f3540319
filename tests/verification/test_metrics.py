import numpy as np
import pytest
import SimpleITK
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage
from sklearn import metrics as sk

from woundgauge_verification.datasets import Label
from woundgauge_verification.metrics import estimates, pixels
from woundgauge_verification.metrics.counts import METRICS, count, metric
from woundgauge_verification.metrics.skin_tone import skin_tone

SHAPE = (9, 11)
masks = arrays(bool, SHAPE)
quick = settings(max_examples=40, deadline=None)


def sure(mask):
    return Label(mask, np.ones_like(mask))


@quick
@given(masks, masks, masks)
def test_metrics_from_counts_agree_with_scikit_learn(truth, found, unknown):
    a, b = truth[~unknown], found[~unknown]
    assume(a.any() and not a.all())
    expected = {
        "IoU": sk.jaccard_score(a, b),
        "Dice": sk.f1_score(a, b),
        "precision": sk.precision_score(a, b, zero_division=0),
        "sensitivity": sk.recall_score(a, b),
        "specificity": sk.recall_score(~a, ~b),
        "accuracy": sk.accuracy_score(a, b),
    }
    counts = count(Label(truth, ~unknown), found)
    assert {name: float(metric(name, counts)) for name in METRICS} == pytest.approx(expected)


@quick
@given(masks, masks, arrays(np.uint16, SHAPE))
def test_pixel_auc_agrees_with_scikit_learn(truth, outside, scores):
    assume(truth[~outside].any() and not truth[~outside].all())
    found = pixels.pixel_auc(pixels.tally_scores(scores, truth, ~outside))
    assert found == pytest.approx(sk.roc_auc_score(truth[~outside], scores[~outside]))


def test_binning_for_the_pooled_auc_costs_next_to_nothing():
    rng = np.random.default_rng(0)
    truth = rng.random((200, 200)) < 0.2
    scores = (65535 / (1 + np.exp(-rng.normal(4 * truth - 5, 2)))).astype(np.uint16)
    tallies = pixels.for_pooling(pixels.tally_scores(scores, truth, np.ones_like(truth)))
    expected = sk.roc_auc_score(truth.ravel(), scores.ravel())
    assert pixels.pixel_auc(tallies) == pytest.approx(expected, abs=0.001)


@quick
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=2, max_size=30))
def test_auc_over_cases_agrees_with_scikit_learn(cases):
    scores, truth = zip(*cases, strict=True)
    assume(any(truth) and not all(truth))
    estimate = estimates.auc(scores, truth, [str(i) for i in range(len(cases))])
    assert estimate.value == pytest.approx(sk.roc_auc_score(truth, scores))
    assert estimate.groups == min(sum(truth), len(truth) - sum(truth))


@quick
@given(masks, masks)
def test_boundary_distance_agrees_with_simpleitk(first, second):
    assume(first.any() and second.any())
    edges = [np.pad(mask & ~ndimage.binary_erosion(mask), 1) for mask in (first, second)]
    distances = []
    for edge, other in (edges, edges[::-1]):
        image = SimpleITK.GetImageFromArray(edge.astype(np.uint8))
        away = SimpleITK.SignedMaurerDistanceMap(image, False, False)
        distances += [*SimpleITK.GetArrayFromImage(away)[other].clip(0)]
    assert pixels.boundary_distance(first, second) == pytest.approx(np.mean(distances), abs=1e-4)


@quick
@given(arrays(float, (8, 2), elements=st.integers(0, 100)))
def test_icc_agrees_with_the_analysis_of_variance(table):
    assume(np.ptp(table.sum(1)) > 0)
    rows, columns = 2 * table.mean(1).var(ddof=1), 8 * table.mean(0).var(ddof=1)
    residuals = table - table.mean(1, keepdims=True) - table.mean(0) + table.mean()
    error = (residuals**2).sum() / 7
    expected = (rows - error) / (rows + error + 2 * (columns - error) / 8)
    assert estimates.icc(*table.T, ["g"] * 8).value == pytest.approx(expected, abs=1e-9)


def test_empty_against_empty_is_not_a_perfect_score():
    nothing = np.zeros(SHAPE, bool)
    assert np.isnan(metric("IoU", count(sure(nothing), nothing)))


def test_a_refused_photo_scores_zero_and_is_no_true_negative():
    truth = np.eye(4, dtype=bool)
    assert [metric(name, count(sure(truth), None)) for name in METRICS] == [0] * len(METRICS)
    assert count(sure(truth & False), None).false_alarm
    assert pixels.pixel_auc(pixels.tally_scores(None, truth, truth | True)) == 0


def test_repeated_photos_of_a_patient_do_not_narrow_the_interval():
    values, groups = np.linspace(0, 1, 10), list("abcdefghij")
    once, often = estimates.mean(values, groups), estimates.mean([*values] * 9, groups * 9)
    assert (often.low, often.high, often.groups) == pytest.approx((once.low, once.high, 10))


def test_an_interval_covers_the_truth_about_95_times_in_100():
    rng, groups = np.random.default_rng(1), [str(i) for i in range(40)]
    found = [estimates.mean(rng.normal(size=40), groups) for _ in range(200)]
    assert 0.89 < np.mean([estimate.low < 0 < estimate.high for estimate in found]) < 0.99


def test_under_five_groups_there_is_no_interval():
    assert estimates.mean([1, 2, 3, 4, 5], list("abcdd")).low is None


def test_no_event_in_twenty_groups_still_leaves_doubt():
    assert estimates.rate([False] * 20, [str(i) for i in range(20)]).high == pytest.approx(
        0.168, 0.01
    )


@pytest.mark.parametrize(
    ("skin", "band"),
    [((250, 225, 210), "very light"), ((180, 130, 95), "tan"), ((60, 40, 30), "dark")],
)
def test_skin_tone_comes_from_around_the_wound(skin, band):
    photo, wound = np.zeros((100, 100, 3), np.uint8), np.zeros((100, 100), bool)
    photo[30:, :], wound[40:70, 40:70] = skin, True
    photo[wound] = (200, 0, 0)
    assert skin_tone(photo, wound) == band
