"""The suite can fail: each test gives it a bad device or bad data."""

import numpy as np
import pytest
from PIL import Image

from verification.made_up import FakeDevice, figure_of, make_dataset, make_labels, result_of, run
from woundgauge.errors import InvalidInputError, UnavailableError, WoundgaugeError
from woundgauge_verification.datasets import Dataset, find_datasets, finding, with_model_labels

WOUND = "REQ-WOUND"


def test_a_device_that_finds_the_reference_passes(clinic):
    device = FakeDevice([clinic])
    report = run(device, [clinic.root], WOUND, "REQ-NECROSIS", "REQ-DATA-*")
    assert report.passed and report.supported_claims == ["wound", "necrosis"]
    iou = figure_of(report, WOUND, "Mean IoU").estimate
    assert (iou.value, iou.cases, iou.groups) == (1, 22, 22)
    assert len(device.sent) == len(set(device.sent)) == 25


@pytest.mark.parametrize(
    "alter",
    [np.zeros_like, np.ones_like, lambda mask: np.roll(mask, 10, axis=1)],
    ids=["finds nothing", "marks everything", "is shifted"],
)
def test_a_bad_device_fails(clinic, alter):
    report = run(FakeDevice([clinic], alter), [clinic.root], WOUND)
    assert figure_of(report, WOUND, "Mean IoU").verdict == report.verdicts[WOUND] == "FAIL"
    assert not report.passed and report.supported_claims == []


def test_photos_without_the_surface_cannot_lift_a_total_miss(tmp_path):
    rare = make_dataset(tmp_path / "rare", wounds=20, healthy=30)
    report = run(FakeDevice([rare], np.zeros_like), [rare.root], WOUND)
    assert figure_of(report, WOUND, "For comparison only").estimate.value == pytest.approx(0.6)
    assert (figure_of(report, WOUND, "Mean IoU").estimate.value, report.passed) == (0, False)


def test_a_refused_photo_stays_in_the_count(clinic):
    def refuse(mask):
        raise InvalidInputError("PHOTO_TOO_DARK", "Too dark.")

    report = run(FakeDevice([clinic], refuse), [clinic.root], WOUND)
    iou, alarms = (figure_of(report, WOUND, t).estimate for t in ("Mean IoU", "False alarms"))
    assert (iou.value, iou.cases, alarms.value, alarms.cases) == (0, 22, 1, 3)


def test_a_device_that_goes_away_fails_without_a_figure(clinic):
    def vanish(mask):
        raise UnavailableError("SERVER_UNREACHABLE", "Gone.")

    scenario = result_of(run(FakeDevice([clinic], vanish), [clinic.root], WOUND), WOUND).scenarios[
        0
    ]
    assert (scenario.verdict, scenario.figures, "Gone." in scenario.reason) == ("FAIL", [], True)


@pytest.mark.parametrize("leak", ["photo", "train group", "tune group"])
def test_a_leaked_test_photo_is_caught_and_withholds_the_verdict(clinic, leak):
    device = FakeDevice([clinic])
    training = device.description.training_data[0]
    if leak == "photo":
        device.trained_on(clinic.cases[3].image)
    else:
        getattr(training, f"{leak.split()[0]}_groups").append(clinic.cases[3].group)
    report = run(device, [clinic.root], WOUND, "REQ-DATA-APART")
    assert "clinic/c03" in result_of(report, "REQ-DATA-APART").scenarios[0].notes[0]
    assert report.verdicts["REQ-DATA-APART"] == "FAIL"
    assert report.verdicts[WOUND] == "INSUFFICIENT EVIDENCE"


def test_an_empty_dataset_is_caught(tmp_path):
    empty = make_dataset(tmp_path / "empty", 0, 0)
    report = run(FakeDevice([empty]), [empty.root], WOUND, "REQ-DATA-SOUND")
    assert (report.verdicts["REQ-DATA-SOUND"], report.verdicts[WOUND]) == ("FAIL", "NOT RUN")
    assert not report.passed


def test_deleting_a_hard_case_does_not_earn_a_pass(clinic):
    device = FakeDevice([clinic])
    clinic.cases[0].image.unlink()
    assert run(device, [clinic.root], WOUND).verdicts[WOUND] == "INSUFFICIENT EVIDENCE"


@pytest.mark.parametrize(
    ("groups", "verdict", "has_interval"),
    [(20, "PASS", True), (19, "INSUFFICIENT EVIDENCE", True), (4, "INSUFFICIENT EVIDENCE", False)],
)
def test_a_pass_needs_twenty_groups(tmp_path, groups, verdict, has_interval):
    few = make_dataset(tmp_path / "few", 24, 0, groups)
    figure = figure_of(run(FakeDevice([few]), [few.root], WOUND), WOUND, "Mean IoU")
    assert (figure.verdict, figure.meets) == (verdict, True)
    assert (figure.estimate.low is not None) == has_interval


def test_model_labels_are_reported_apart_and_never_pass(tmp_path, monkeypatch):
    source = make_dataset(tmp_path / "source")
    make_labels(tmp_path / "shipped", source, dict.fromkeys("abc", lambda values: values))
    for root in (source.root, tmp_path / "shipped"):
        text = (root / "dataset.toml").read_text()
        rare = "maceration" if root.name == "shipped" else "necrosis"
        (root / "dataset.toml").write_text(text.replace("necrosis", rare))
    monkeypatch.setattr(finding, "packaged", lambda _: tmp_path / "shipped")
    datasets = with_model_labels([source])
    device = FakeDevice(datasets[::-1], surfaces=("wound", "maceration"))
    report = run(device, [], "REQ-MACERATION*", "REQ-MODEL-*", "REQ-ANNOT*", datasets=datasets)
    figure = figure_of(report, "REQ-MACERATION-MODEL-LABELLED", "Mean IoU, maceration, model-")
    assert (figure.estimate.value, figure.estimate.groups) == (1, 22)
    assert figure.verdict == "INSUFFICIENT EVIDENCE"
    assert report.verdicts["REQ-MACERATION"] == "NOT RUN"
    assert (
        report.verdicts["REQ-MODEL-LABELS"] == report.verdicts["REQ-ANNOTATOR-AGREEMENT"] == "PASS"
    )
    assert len(device.sent) == 25


def test_cut_outs_are_sent_with_their_outline(tmp_path):
    root = make_dataset(tmp_path / "cut", 2, 0).root
    tables = (
        f"[surfaces.{n}]\nvalues = [{v}]\nignore = [0]\n" for v, n in [(1, "slough"), (2, "bone")]
    )
    (root / "dataset.toml").write_text('title = "t"\n' + "".join(tables))
    device = FakeDevice([Dataset.load(root)], surfaces=("wound", "bone"))
    assert figure_of(run(device, [root], "REQ-BONE"), "REQ-BONE", "Mean IoU").estimate.value == 1
    assert all(outline["mask_png"] for outline in device.outlines)


def test_erythema_on_wounds_does_not_verify_psoriasis(tmp_path):
    for name, extra in (("wounds", ""), ("skin", 'condition = "psoriasis"')):
        root = make_dataset(tmp_path / name, extra=extra).root
        text = (root / "dataset.toml").read_text()
        (root / "dataset.toml").write_text(text.replace("necrosis", "erythema"))
        device = FakeDevice([Dataset.load(root)], surfaces=("wound", "erythema"))
        result = result_of(run(device, [root], "REQ-PSORIASIS"), "REQ-PSORIASIS")
        assert result.scenarios[0].verdict == ("PASS" if extra else "NOT RUN")
        assert result.verdict == "NOT RUN"


def test_a_gate_that_singles_out_dark_skin_fails(tmp_path):
    names = ("fuseg", "piseg", "medetec", "chu", "lutseg")
    dark = set()
    for seed, name in enumerate(names):
        for case in make_dataset(tmp_path / name, 5, 0, seed=seed).cases:
            if name == "chu":
                Image.fromarray(np.array(Image.open(case.image)) // 4).save(case.image)
                dark.add(case.image.read_bytes())

    class Unfair(FakeDevice):
        def quantify(self, photo, **fields):
            if photo in dark:
                raise InvalidInputError("PHOTO_TOO_DARK", "Too dark.")
            return super().quantify(photo, **fields)

    report = run(Unfair(find_datasets([tmp_path])), [tmp_path], "REQ-GATE-RATE")
    assert figure_of(report, "REQ-GATE-RATE", "Share").estimate.value == pytest.approx(0.2)
    assert figure_of(report, "REQ-GATE-RATE", "Least p").verdict == "FAIL"


def test_the_published_crops_of_dfutissue_are_pooled(shared):
    dataset = Dataset.load(shared / "data" / "dfutissue")
    surfaces = ("wound", "granulation", "slough", "callus")
    device = FakeDevice([dataset], lambda mask: np.roll(mask, 1, 0), surfaces=surfaces)
    report = run(device, [dataset.root], "REQ-TISSUE-DFUTISSUE")
    figure = figure_of(report, "REQ-TISSUE-DFUTISSUE", "Dice pooled")
    assert figure.estimate.cases == 16 and 0.9 < figure.estimate.value < 1


def test_two_runs_give_the_same_figures(clinic):
    device = FakeDevice([clinic], lambda mask: np.roll(mask, 2, axis=0))
    first, second = (run(device, [clinic.root], WOUND) for _ in range(2))
    assert first.requirements == second.requirements
    assert first.run.data_digest == second.run.data_digest


def test_an_internal_error_is_not_passed_off_as_a_refusal(clinic):
    def crash(mask):
        raise WoundgaugeError("INTERNAL", "The device failed on this request.")

    assert run(FakeDevice([clinic]), [clinic.root], "REQ-PHOTO-ANSWERED").passed
    assert not run(FakeDevice([clinic], crash), [clinic.root], "REQ-PHOTO-ANSWERED").passed
