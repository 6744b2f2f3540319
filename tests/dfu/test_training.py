import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from woundgauge import Client
from woundgauge.cli import main
from woundgauge.inference.bundle import SHIPPED_BUNDLE, Bundle
from woundgauge_lab.training.dfu import classifier, windows
from woundgauge_lab.training.dfu.calibration import platt_line, threshold_for
from woundgauge_lab.training.dfu.recipe import SHIPPED_DFU_RECIPE, DfuRecipe
from woundgauge_lab.training.dfu.sources import Source, hold_back, load_sources
from woundgauge_lab.training.selection import training_datasets

CNN = 'encoder = "test_efficientnet"\npretrained = false\nsteps = 2\nbatch = 2\n'
RECIPE = f"""input_side = 64
[first]
{CNN}[second]
{CNN}seed = 1
[booster]
held_back = 0.5
windows = 32
trees = 3
[comparison]
backbones = ["test_efficientnet"]
steps = 1
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (root := tmp_path / "discs").mkdir()
    classes = '[classes]\nulcer = ["u"]\nhealthy = ["h"]\n'
    (root / "dataset.toml").write_text(f'title = "Synthetic discs"\n{classes}')
    rows = ["id,image,label,split,group"]
    for number, split in enumerate(["train"] * 16 + ["tune"] * 4 + ["test"] * 2):
        pixels = np.full((96, 96, 3), (200, 150 + number, 130), np.uint8)
        cv2.circle(pixels, (48, 48), 20, (170, 30, 30) if number % 2 else (150, 110, 95), -1)
        Image.fromarray(pixels).save(root / f"{number}.png")
        rows.append(f"{number},{number}.png,{'hu'[number % 2]},{split},g{number // 2}")
    (root / "cases.csv").write_text("\n".join(rows))
    (tmp_path / "recipe.toml").write_text(RECIPE)
    return tmp_path


def train(*more):
    arguments = ["train", "--data", "discs", "--recipe", "recipe.toml", *map(str, more)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_the_classifier_is_added_to_a_bundle_and_a_rerun_trains_nothing(project, monkeypatch):
    assert train("--ulcer", SHIPPED_BUNDLE, "--out", "one").exit_code == 0
    new, old = Bundle.load(project / "one"), Bundle.load()
    assert new.manifest.outline == old.manifest.outline and not new.verified
    records = {data.dataset: data for data in new.manifest.training_data}
    assert records.pop("discs").tune_groups == ("g8", "g9")
    assert tuple(records.values()) == old.manifest.training_data
    reply = Client(bundle=project / "one").classify((project / "discs/21.png").read_bytes())
    assert 0 < reply.ulcer_probability < 1
    monkeypatch.delattr(classifier, "fit_booster")
    train("--ulcer", SHIPPED_BUNDLE, "--out", "two")
    assert Bundle.load(project / "two").digest == new.digest


def test_the_classifier_goes_on_from_another_unless_that_saw_the_boosters_groups(project):
    train("--ulcer", SHIPPED_BUNDLE, "--out", "one")
    more = ("--ulcer", SHIPPED_BUNDLE, "--start-from", "one", "--work", "more")
    assert train(*more, "--out", "two").exit_code == 0
    record = Bundle.load(project / "two").manifest.recipe["dfu"]
    assert record["started_from"]["digest"] == Bundle.load(project / "one").digest
    (project / "recipe.toml").write_text(RECIPE.replace("held_back = 0.5", "held_back = 0.6"))
    assert "held_back must be at most 0.5" in train(*more, "--out", "three").stderr


def test_a_cnn_that_the_recipe_leaves_out_is_kept(project):
    train("--ulcer", SHIPPED_BUNDLE, "--out", "one")
    without_first = RECIPE.replace(f"[first]\n{CNN}", "")
    (project / "recipe.toml").write_text(without_first)
    more = ("--ulcer", SHIPPED_BUNDLE, "--work", "more", "--out", "two")
    assert "no [first]. Add it, or give --start-from" in train(*more).stderr
    assert "needs the schedule in [first]" in train("--compare-backbones").stderr
    (project / "recipe.toml").write_text(without_first.replace("= 64", "= 96"))
    assert "input_side must be 64" in train(*more, "--start-from", "one").stderr
    (project / "recipe.toml").write_text(without_first)
    assert train(*more, "--start-from", "one").exit_code == 0
    one, two = (Bundle.load(project / name).manifest.dfu for name in ("one", "two"))
    assert one.first == two.first and one.second != two.second


def test_backbones_are_compared(project):
    assert "test_efficientnet: AUC 0." in train("--compare-backbones").stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("recipe.toml", "trees", "tress", "booster.tress"),
        ("recipe.toml", "test_efficientnet", "nonet", "no encoder named nonet"),
        ("discs/cases.csv", ",h,tune", ",u,tune", "`tune` split has no photo of healthy skin"),
    ],
)
def test_what_cannot_be_trained_is_refused_by_name(project, file, old, new, cause):
    (project / file).write_text((project / file).read_text().replace(old, new))
    result = train("--ulcer", SHIPPED_BUNDLE, "--out", "one")
    assert result.exit_code == 1 and cause in result.stderr


@pytest.mark.parametrize("name", ["recipe.toml", "short.toml"])
def test_the_shipped_recipes_join_two_different_backbones(name):
    recipe = DfuRecipe.load(SHIPPED_DFU_RECIPE.with_name(name))
    assert len({recipe.first.encoder, recipe.second.encoder} & {*recipe.comparison.backbones}) == 2


def test_the_booster_learns_from_groups_that_the_cnns_never_see(project):
    sources = load_sources(training_datasets([project / "discs"]), "train")
    seen, unseen = ({s.case.group for s in part} for part in hold_back(sources, 0.5))
    assert not seen & unseen and seen | unseen == {f"g{number}" for number in range(8)}


def test_a_window_shows_the_wound_only_if_it_is_labelled_so(monkeypatch):
    monkeypatch.setattr(windows, "relight", lambda pixels, *_: pixels)
    monkeypatch.setattr(windows, "add_clutter", lambda *_: None)
    monkeypatch.setattr(windows, "_BACKDROP_SHARE", 0)
    wound = cv2.circle(np.zeros((400, 400), np.uint8), (150, 250), 22, 1, -1) > 0
    pixels = np.where(wound[..., None], (0, 0, 255), (200, 150, 130)).astype(np.uint8)
    source = Source("feet", None, pixels, True, wound, ~wound)
    drawn, ulcers = windows.Windows([source], DfuRecipe.load()).draw(200, 0)
    assert ((drawn[..., 2] > 200).any((1, 2)) == ulcers).all()


def test_calibration_undoes_overconfidence_whatever_the_class_sizes():
    rng = np.random.default_rng(0)
    ulcers = rng.random(20000) < 0.8
    true_logits = rng.normal(np.where(ulcers, 2, -2), 2)  # at even odds, each is its own log-odds
    assert platt_line(3 * true_logits + 3, ulcers) == pytest.approx((1 / 3, -1), abs=0.07)


def test_the_threshold_keeps_the_recall_and_stays_under_a_half():
    probabilities = np.linspace(0.01, 1, 100)
    assert (probabilities >= threshold_for(probabilities, 0.9)).mean() in (0.9, 0.91)
    assert threshold_for(np.full(10, 0.99), 0.9) == 0.5
