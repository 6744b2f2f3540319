import json
import shutil

import cv2
import numpy as np
import pytest
import torch
from click.testing import CliRunner
from PIL import Image
from structlog.testing import capture_logs

from woundgauge import Client
from woundgauge.cli import main
from woundgauge.errors import BundleError
from woundgauge.inference.bundle import Bundle
from woundgauge_lab.training import fit
from woundgauge_lab.training.batches import Batches, _odds
from woundgauge_lab.training.examples import PRESENT, UNKNOWN, load_examples
from woundgauge_lab.training.export import export_network
from woundgauge_lab.training.losses import masked_loss
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.recipe import NetworkRecipe, Recipe
from woundgauge_lab.training.segmenter import fit_segmenter
from woundgauge_lab.training.selection import training_datasets
from woundgauge_lab.training.warm_start import adopt

NETWORK = """
encoder = "tu-mobilenetv4_conv_small"
pretrained = false
decoder_channels = [8, 8, 8]
train_side = 64
input_side = 64
steps = 4
batch = 2
"""
RECIPE = f"""
[outline]
view = "frame"{NETWORK}
[surface]
view = "crop"
surfaces = ["wound", "slough"]{NETWORK}
"""


def write_dataset(root, groups):
    root.mkdir(parents=True)
    surfaces = "[surfaces.wound]\nvalues = [1, 2]\n[surfaces.slough]\nvalues = [2]\n"
    (root / "dataset.toml").write_text(f'title = "Synthetic discs"\n{surfaces}')
    rows = ["id,image,mask,split,group"]
    for number, (group, split) in enumerate(groups.items()):
        mask = cv2.circle(
            np.zeros((96, 96), np.uint8), (40 + number, 45), 20 + len(root.name), 1, -1
        )
        mask[40:50, 35:50] = 2
        photo = np.array([(200, 150, 130), (170, 30, 30), (220, 200, 90)], np.uint8)[mask]
        Image.fromarray(photo).save(root / f"{group}.png")
        Image.fromarray(mask).save(root / f"{group}.mask.png")
        rows.append(f"{group},{group}.png,{group}.mask.png,{split},{group}")
    (root / "cases.csv").write_text("\n".join(rows))


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_dataset(tmp_path / "data/here", {"a": "train", "b": "train", "c": "tune", "d": "test"})
    write_dataset(tmp_path / "data/there", {"b": "train", "e": "train"})
    (tmp_path / "recipe.toml").write_text(RECIPE)
    return tmp_path


def train(*more):
    arguments = ["train", "--data", "data", "--recipe", "recipe.toml", *more]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def outline_and_examples(project):
    examples = load_examples(training_datasets([project / "data"]), "train", ["wound"])
    return Recipe.load(project / "recipe.toml").outline, examples


def test_a_trained_bundle_is_served_and_names_its_data(project):
    assert train("--out", "bundle").exit_code == 0
    client = Client(bundle=project / "bundle")
    reply = client.quantify((project / "data/here/d.png").read_bytes())
    assert [surface.name for surface in reply.surfaces] == ["slough"]
    here = client.describe().training_data[0]
    assert (list(here.train_groups), list(here.tune_groups)) == (["a", "b"], ["c"])
    assert "already holds a bundle" in train("--out", "bundle").stderr
    (project / "recipe.toml").write_text(RECIPE.replace("steps = 4", "steps = 5"))
    assert "another recipe" in train("--out", "other").stderr


def test_a_teacher_also_teaches_on_photos_without_labels(project):
    teacher = """
    [teacher]
    view = "both"
    architecture = "vit"
    encoder = "test_vit"
    pretrained = false
    surfaces = ["wound", "slough"]
    train_side = 64
    input_side = 64
    steps = 2
    batch = 2
    """
    (project / "recipe.toml").write_text(RECIPE + teacher)
    with (project / "data/here/cases.csv").open("a") as cases:
        cases.write("\nplain,a.png,,train,plain")
    assert train("--out", "bundle").exit_code == 0
    assert "plain" in Client(bundle=project / "bundle").describe().training_data[0].train_groups
    assert {path.stem for path in project.glob("bundle/*.onnx")} == {"outline", "surface"}
    (project / "recipe.toml").write_text(RECIPE + teacher.replace(', "slough"', ""))
    assert "teacher.surfaces lacks slough" in train("--out", "other").stderr


def test_a_teacher_teaches_only_the_view_that_it_has_learnt():
    def pupils(taught, **stages):
        views = {"teacher": taught, "outline": "frame", **stages}
        network = {"encoder": "any", "steps": 1, "input_side": 64}
        return list(Recipe(**{n: network | {"view": v} for n, v in views.items()}).pupils)

    assert pupils("both", surface="crop") == ["outline", "surface"]
    assert pupils("crop", surface="crop") == ["surface"]
    with pytest.raises(ValueError, match="view must be"):
        pupils("crop")


def test_a_network_can_go_on_from_its_export(project):
    recipe, examples = outline_and_examples(project)
    draw = Batches(examples, recipe).draw
    trained, pixels = fit_segmenter(recipe, examples, project / "first.pt"), draw(99)[0]
    export_network(trained, pixels, project / "first.onnx")
    fresh = Segmenter(recipe)
    adopt(fresh, fresh.body.encoder, (project / "first.onnx").read_bytes(), draw)
    expected, found = (each(torch.as_tensor(pixels)).detach() for each in (trained, fresh))
    assert (found - expected).abs().max() < 0.02 * (expected.max() - expected.min())


def test_a_surface_network_that_the_recipe_lacks_is_kept(project):
    train("--out", "first")
    (project / "recipe.toml").write_text(RECIPE.split("[surface]")[0])
    assert train("--out", "second", "--start-from", "first", "--work", "more").exit_code == 0
    first, second = (Bundle.load(project / name) for name in ("first", "second"))
    assert second.graphs["surface"] == first.graphs["surface"]
    assert second.graphs["outline"] != first.graphs["outline"]
    assert "slough" in second.manifest.decisions.thresholds


def test_a_bundle_that_starts_from_another_inherits_its_record(project):
    train("--out", "first")
    shutil.rmtree(project / "data/there")
    (project / "recipe.toml").write_text(RECIPE.replace("[8, 8, 8]", "[16, 8, 8]"))
    assert "and start" in train("--out", "second", "--start-from", "first").stderr
    assert train("--out", "second", "--start-from", "first", "--work", "more").exit_code == 0
    first, second = (Bundle.load(project / name) for name in ("first", "second"))
    assert second.manifest.training_data == first.manifest.training_data
    assert second.manifest.recipe["started_from"]["digest"] == first.digest
    again = ("--out", "third", "--start-from", "first", "--work", "most")
    assert "may have seen" in train(*again, "--leave-out", "here").stderr
    (project / "recipe.toml").write_text(RECIPE.replace("mobilenetv4_conv_small", "resnet18"))
    assert "encoder is not that of" in train(*again).stderr


def test_leaving_a_dataset_out_drops_the_groups_that_it_shares(project):
    train("--out", "bundle", "--leave-out", "there")
    (data,) = json.loads((project / "bundle/manifest.json").read_text())["training_data"]
    assert data["train_groups"] == ["a"]


@pytest.mark.parametrize("optimiser", ["adamw", "muon"])
def test_an_interrupted_run_ends_with_the_same_weights(project, monkeypatch, optimiser):
    recipe, examples = outline_and_examples(project)
    recipe = recipe.model_copy(update={"optimiser": optimiser})
    whole = fit_segmenter(recipe, examples, project / "whole.pt").state_dict()
    draw, drawn = Batches.draw, []

    def interrupted_once(batches, step):
        drawn.append(step)
        if len(drawn) == 4:
            raise KeyboardInterrupt
        return draw(batches, step)

    monkeypatch.setattr(fit, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Batches, "draw", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        fit_segmenter(recipe, examples, project / "resumed.pt")
    resumed = fit_segmenter(recipe, examples, project / "resumed.pt").state_dict()
    assert drawn == [0, 1, 2, 3, 3]
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_emphasis_draws_a_dataset_more_often_and_names_one_that_is_not_there(project):
    recipe, examples = outline_and_examples(project)

    def lead(emphasis):
        odds = _odds(examples, recipe.model_copy(update={"emphasis": emphasis}))
        here = odds[[example.dataset == "here" for example in examples]].sum()
        return here / (1 - here)

    with capture_logs() as logs:
        assert lead({"here": 3, "thier": 2}) == pytest.approx(3 * lead({}))
    assert [line["datasets"] for line in logs] == [["thier"]]


def test_an_unknown_label_teaches_nothing():
    logits = torch.zeros(1, 2, 4, 4, requires_grad=True)
    codes = torch.tensor([PRESENT, UNKNOWN]).view(1, 2, 1, 1).expand(1, 2, 4, 4)
    recipe = NetworkRecipe(view="crop", encoder="", steps=1, input_side=32)
    masked_loss(logits, codes, recipe).backward()
    assert (logits.grad[0, 0] < 0).all() and (logits.grad[0, 1] == 0).all()


def test_an_export_that_differs_from_pytorch_is_refused(tmp_path):
    class Unfaithful(torch.nn.Module):
        def forward(self, pixels):
            return pixels.float() + float(torch.jit.is_tracing())

    with pytest.raises(BundleError, match="differs from PyTorch"):
        export_network(Unfaithful(), np.zeros((2, 4, 4, 3), np.uint8), tmp_path / "x.onnx")
    assert not (tmp_path / "x.onnx").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("steps", "step", "outline.steps"),
        ("input_side = 64", "input_side = 70", "multiple of 32"),
        ('"slough"', '"bone"', "labelled with bone"),
        ("[surface]", "[surface", "line"),
        ("tu-mobilenetv4_conv_small", "tu-no_such_net", "no_such_net"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_training(project, old, new, cause):
    (project / "recipe.toml").write_text(RECIPE.replace(old, new))
    result = train("--out", "bundle")
    assert result.exit_code == 1 and cause in result.stderr
    assert not list(project.glob("runs/*.pt"))
