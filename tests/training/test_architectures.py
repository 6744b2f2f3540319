import tomllib
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
from torchvision.models.detection.roi_heads import paste_masks_in_image

from training.test_train import train, write_dataset
from woundgauge import Client
from woundgauge.errors import BundleError
from woundgauge.inference.embedded import open_session
from woundgauge_lab.training import fit, instances, published
from woundgauge_lab.training.encoders import find_encoder
from woundgauge_lab.training.examples import PRESENT, UNKNOWN, load_examples
from woundgauge_lab.training.export import export_network
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.plain_batches import PlainBatches
from woundgauge_lab.training.recipe import NetworkRecipe
from woundgauge_lab.training.segmenter import fit_segmenter
from woundgauge_lab.training.selection import training_datasets

RECIPE = """
[outline]
view = "frame"
architecture = "fpn"
encoder = "test_resnet"
pretrained = false
augmentation = "papers"
train_side = 64
input_side = 64
steps = 3
batch = 2
"""
PICTURES = np.random.default_rng(0).integers(0, 256, (3, 64, 64, 3), np.uint8)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_dataset(tmp_path / "data/here", {"a": "train", "b": "train", "c": "tune"})
    return tmp_path


@pytest.fixture
def examples(project):
    return load_examples(training_datasets([project / "data"]), "train", ["wound"])


def recipe_with(**changes):
    return NetworkRecipe(**tomllib.loads(RECIPE)["outline"] | changes)


@pytest.mark.parametrize("architecture", ["unet", "deeplabv3", "pspnet", "fpn", "maskrcnn"])
def test_each_architecture_trains_to_a_bundle_that_is_served(project, architecture):
    loss = "" if architecture == "maskrcnn" else 'loss = "dice"'
    (project / "recipe.toml").write_text(RECIPE.replace("fpn", architecture) + loss)
    assert train("--out", "bundle").exit_code == 0
    photo = (project / "data/here/c.png").read_bytes()
    reply = Client(bundle=project / "bundle").quantify(photo, include_probabilities=True)
    assert reply.wound.probability_png
    session = open_session((project / "bundle/outline.onnx").read_bytes())
    together = session.run(None, {"pixels": PICTURES})[0]
    alone = [session.run(None, {"pixels": one[None]})[0][0] for one in PICTURES]
    assert together.shape[:2] == (3, 1) and np.allclose(together, alone, atol=1e-3)


@pytest.mark.parametrize("architecture", ["unet", "maskrcnn"])
def test_every_part_learns_but_a_frozen_encoder(examples, architecture):
    recipe = recipe_with(architecture=architecture, steps=2, frozen_steps=2, weight_decay=0)
    torch.manual_seed(recipe.seed)
    before = Segmenter(recipe).state_dict()
    after = fit_segmenter(recipe, examples, Path("frozen.pt")).state_dict()
    changed = {name.split(".")[1] for name in before if not torch.equal(before[name], after[name])}
    assert changed in ({"decoder", "head"}, {"pyramid", "proposer", "heads"})


@pytest.mark.parametrize("stop", [1, 2, 3])
def test_a_run_with_dropout_resumes_in_either_phase(examples, monkeypatch, stop):
    recipe, checkpoint = recipe_with(steps=4, frozen_steps=2), Path("resumed.pt")
    torch.manual_seed(recipe.seed)
    first = Segmenter(recipe).state_dict()
    whole = fit_segmenter(recipe, examples, Path("whole.pt")).state_dict()
    draw = PlainBatches.draw

    def interrupted(batches, step):
        if step == stop:
            raise KeyboardInterrupt
        return draw(batches, step)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fit, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(PlainBatches, "draw", interrupted)
        fit_segmenter(recipe, examples, checkpoint)
    halfway = torch.load(checkpoint)["network"]
    still = all(torch.equal(first[name], halfway[name]) for name in first if "encoder" in name)
    assert still == (stop <= recipe.frozen_steps)
    resumed = fit_segmenter(recipe, examples, checkpoint).state_dict()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_the_papers_augmentations_move_the_label_with_the_photo_and_add_nothing(examples):
    batches = PlainBatches(examples, recipe_with(batch=16))
    pixels, labels = batches.draw(0)
    red, green, blue = np.moveaxis(pixels.astype(int), 3, 0)
    coloured = (red - green > 90) | (green - blue > 60)
    wound = labels[:, 0] == PRESENT
    assert (coloured & wound).sum() / (coloured | wound).sum() > 0.85
    assert np.array_equal(pixels, batches.draw(0)[0])
    assert not np.array_equal(pixels, batches.draw(1)[0])


@pytest.mark.parametrize(("cells", "bins"), [(44, 3), (28, 6), (4, 6)])
def test_pspnets_pooling_is_adaptive_average_pooling(cells, bins):
    row = torch.rand(1, cells)
    expected = torch.nn.functional.adaptive_avg_pool1d(row, bins)
    assert torch.allclose(row @ published._averages(cells, bins).T, expected)


def test_fpns_coarsest_level_moves_exactly_with_the_picture():
    level = Segmenter(recipe_with()).body.decoder.seg_blocks[0]
    spot = torch.zeros(1, 256, 1, 14)
    spot[..., 5] = 1
    here, further = level(spot), level(spot.roll(3, 3))
    assert torch.allclose(here[..., 32:56], further[..., 56:80], atol=1e-3)


def test_instances_are_the_connected_parts_without_crumbs():
    codes = torch.zeros(32, 32, dtype=torch.uint8)
    codes[2:8, 3:10] = codes[20:30, 20:25] = codes[15, 15] = PRESENT
    codes[10:14, 20:30] = UNKNOWN
    found = instances.instances_of(codes)
    assert found["boxes"].tolist() == [[3, 2, 10, 8], [20, 20, 25, 30]]
    assert found["masks"].sum((1, 2)).tolist() == [42, 50]


def test_a_mask_lands_where_torchvision_pastes_it_capped_by_its_score():
    masks, boxes = torch.zeros(1, 1, 28, 28), torch.tensor([[20.0, 8, 104, 64]])
    masks[..., 4:12, 6:24] = 1
    found = {"masks": masks, "boxes": boxes, "scores": torch.tensor([0.8])}
    merged = instances._merged(found, 128, 128)
    assert merged.max() == pytest.approx(0.8)
    ours = torch.nn.functional.interpolate(merged[None], 128, mode="bilinear") > 0.4
    theirs = paste_masks_in_image(masks, boxes, (128, 128)) > 0.5
    assert (ours & theirs).sum() / (ours | theirs).sum() > 0.9


def test_mask_rcnn_exports_an_empty_finding_and_is_checked(tmp_path, monkeypatch):
    network = Segmenter(recipe_with(architecture="maskrcnn"))
    network.body.heads.score_thresh = 1
    export_network(network, PICTURES, tmp_path / "empty.onnx")
    session = open_session((tmp_path / "empty.onnx").read_bytes())
    assert session.run(None, {"pixels": PICTURES})[0].max() < -6
    merged = instances._merged
    monkeypatch.setattr(instances, "_merged", lambda *a: merged(*a) + torch.jit.is_tracing() / 10)
    with pytest.raises(BundleError, match="differs from PyTorch"):
        export_network(network, PICTURES, tmp_path / "wrong.onnx")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("resnet34", ("tu-resnet34", True)),
        ("ResNet-101", ("tu-resnet101", True)),
        ("tu-resnet34", ("tu-resnet34", True)),
        ("timm/resnet50.a1_in1k", ("tu-resnet50.a1_in1k", True)),
        ("efficientnet-b0", ("tu-efficientnet_b0", True)),
        ("mit_b0", ("mit_b0", "imagenet")),
    ],
)
def test_an_encoder_is_found_as_users_spell_it(typed, meant):
    assert find_encoder(typed, pretrained=True) == meant


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("test_resnet", "resent34", "nearest name is resnet34"),
        ("test_resnet", "test_vit", "cannot be built on test_vit"),
        ("pretrained = false", "", "cannot be fetched"),
        ('"fpn"', '"maskrcnn"\nsurfaces = ["wound", "slough"]', "finds one surface"),
        ('"fpn"', '"maskrcnn"\nloss = "dice"', "a loss of its own"),
    ],
)
def test_a_fault_in_the_second_stage_shows_before_the_first_trains(
    project, monkeypatch, old, new, cause
):
    def offline(*_, **__):
        raise FileNotFoundError

    monkeypatch.setattr(timm.models._builder, "load_pretrained", offline)
    second = RECIPE.replace("outline", "surface").replace(old, new)
    (project / "recipe.toml").write_text(RECIPE + second)
    result = train("--out", "bundle")
    assert result.exit_code == 1 and cause in result.stderr
    assert not list(project.glob("runs/*.pt"))
