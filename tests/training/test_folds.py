import json
import statistics

import pytest

from training.test_train import train, write_dataset
from woundgauge.inference.bundle import Bundle
from woundgauge_lab.training import folds

RECIPE = """
[outline]
view = "frame"
encoder = "test_resnet"
pretrained = false
decoder_channels = [8, 8, 8]
augmentation = "papers"
train_side = 64
input_side = 64
steps = 60
batch = 4
learning_rate = 0.03
"""
RUN = ("--out", "folds", "--folds", "2")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    here = dict.fromkeys("abc", "train") | {"tuned": "tune", "tested": "test"}
    write_dataset(tmp_path / "data/here", here)
    write_dataset(tmp_path / "data/there", dict.fromkeys("cd", "train"))
    (tmp_path / "data/here/tested.png").write_text("opening this would fail")
    (tmp_path / "recipe.toml").write_text(RECIPE)
    return tmp_path


def test_each_group_is_scored_once_by_a_bundle_that_never_saw_it(project):
    result = train(*RUN)
    record = json.loads((project / "folds/folds.json").read_text())
    assert sorted(group for fold in record["folds"] for group in fold["groups"]) == [*"abcd"]
    assert sum(fold["photos"] for fold in record["folds"]) == 5
    for number, fold in enumerate(record["folds"], 1):
        used = Bundle.load(project / f"folds/fold-{number}-of-2").manifest.training_data
        assert {g for data in used for g in data.train_groups} == {*"abcd"} - {*fold["groups"]}
        assert {g for data in used for g in data.tune_groups} == {"tuned"}
    dice = [fold["figures"]["wound"]["pooled_dice"] for fold in record["folds"]]
    mean, deviation = statistics.mean(dice), statistics.stdev(dice)
    assert min(dice) > 0.7
    assert record["summary"]["wound"]["pooled_dice"] == pytest.approx(
        {"mean": mean, "deviation": deviation, "folds": 2}
    )
    row = ["wound", "pooled_dice", *(f"{value:.3f}" for value in (*dice, mean, deviation))]
    assert row in [line.split() for line in result.stdout.splitlines()]


def test_a_second_run_skips_finished_folds_and_refuses_to_mix_runs(project, monkeypatch):
    (project / "recipe.toml").write_text(RECIPE.replace("= 60", "= 2"))
    trained, train_quantifier = [], folds.train_quantifier

    def interrupted_once(recipe, datasets, work, out):
        trained.append(out.name)
        if len(trained) == 2:
            raise KeyboardInterrupt
        train_quantifier(recipe, datasets, work, out)

    monkeypatch.setattr(folds, "train_quantifier", interrupted_once)
    assert [train(*RUN).exit_code for _ in range(3)] == [1, 0, 0]
    assert trained == ["fold-1-of-2", "fold-2-of-2", "fold-2-of-2"]
    results = (project / "folds/folds.json").read_text()
    assert "Choose another --out" in train("--out", "folds", "--folds", "3").stderr
    (project / "recipe.toml").write_text(RECIPE)
    assert "Choose another --out" in train(*RUN).stderr
    assert (project / "folds/folds.json").read_text() == results


def test_a_fold_without_the_surface_does_not_count_as_zero():
    figures = [{"bone": {"mean_iou": 0.6}}, {}]
    summary = folds.summarise([folds.Fold(groups=[], photos=1, figures=f) for f in figures])
    assert summary["bone"]["mean_iou"] == folds.Spread(mean=0.6, deviation=None, folds=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--folds 5", "There are 4"), ("--folds 1", "x>=2"), ("--folds 2 --ulcer b", "does not go")],
)
def test_impossible_folds_are_refused(project, options, cause):
    result = train("--out", "folds", *options.split())
    assert result.exit_code and cause in result.stderr and not list(project.glob("runs/**/*.pt"))
