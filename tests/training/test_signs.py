"""From a dataset without wound labels to a verified sign, by commands alone."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from serving.support import Triton
from verification.made_up import result_of
from woundgauge import Client
from woundgauge.cli import main
from woundgauge.inference.bundle import Bundle
from woundgauge.process import running_server
from woundgauge_verification.results import Report, Verdict

EXAMPLE = Path(__file__).parents[2] / "examples/erythema"
RECIPE = """[signs]
surfaces = ["erythema", "hair_loss"]
encoder = "tu-mobilenetv4_conv_small"
pretrained = false
decoder_channels = [16, 16, 16]
train_side = 64
input_side = 64
steps = 80
batch = 8
learning_rate = 0.01
"""
DESCRIPTION = """title = "Synthetic red and pale discs"
[surfaces.erythema]
values = [1]
[surfaces.hair_loss]
values = [2]
"""


def write_dataset(root):
    root.mkdir()
    (root / "dataset.toml").write_text(DESCRIPTION)
    rng, rows = np.random.default_rng(0), ["id,image,mask,split,group"]
    for number, split in enumerate(["train"] * 6 + ["tune"] * 3 + ["test"] * 20):
        mask = np.zeros((96, 96), np.uint8)
        for value, x in ((1, 28), (2, 72)):
            cv2.circle(mask, (x, int(rng.integers(25, 70))), int(rng.integers(14, 20)), value, -1)
        colours = np.array([(190, 150, 120), (220, 70, 80), (245, 240, 230)])
        photo = colours[mask] + rng.integers(-5, 6, (96, 96, 1))
        Image.fromarray(photo.astype(np.uint8)).save(root / f"{number}.png")
        Image.fromarray(mask).save(root / f"{number}.mask.png")
        rows.append(f"{number},{number}.png,{number}.mask.png,{split},discs-{number}")
    (root / "cases.csv").write_text("\n".join(rows))


def run(folder, command):
    with chdir(folder):
        return CliRunner().invoke(main, command.split(), catch_exceptions=False)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signs")
    write_dataset(folder / "discs")
    (folder / "recipe.toml").write_text(RECIPE)
    assert run(folder, "train --data discs --signs --recipe recipe.toml --out b").exit_code == 0
    return folder


def test_the_rest_of_the_bundle_and_its_findings_stay_as_they_were(project, local_client, phantom):
    old, new = Bundle.load(), Bundle.load(project / "b")
    assert new.contents.items() > old.contents.items() and not new.verified
    learnt = {data.dataset for data in new.manifest.training_data}
    assert learnt == {"discs", *(data.dataset for data in old.manifest.training_data)}
    before, after = (c.quantify(phantom.jpeg) for c in (local_client, Client(bundle=project / "b")))
    assert after.wounds[0].bed.outline == before.wounds[0].bed.outline


def test_the_examples_criterion_makes_the_sign_verified_and_no_other(project):
    shutil.copytree(project / "b", project / "claimed")
    feature = shutil.copytree(EXAMPLE / "trace", project / "trace") / "protocols/erythema.feature"
    feature.write_text(feature.read_text().replace("piseg", "discs"))
    assert run(project, "verify --data discs --bundle b --trace trace --out report").exit_code == 0
    report = Report.read(project / "report")
    assert result_of(report, "REQ-SIGNS-APART").verdict is Verdict.PASS
    for name in ("REQ-PSORIASIS", "REQ-ECZEMA", "REQ-HAIR"):
        assert result_of(report, name).verdict is Verdict.NOT_RUN
    assert run(project, "report claim report --bundle claimed").stdout == "Verified: erythema.\n"
    reply = json.loads(run(project, "assess discs/9.png --bundle claimed --json --masks m").stdout)
    evidence = [each["evidence"] for each in reply["surfaces"][-2:]]
    assert evidence == ["EVIDENCE_VERIFIED", "EVIDENCE_INVESTIGATIONAL"]
    assert np.asarray(Image.open(project / "m/9.erythema.png")).any()


def test_triton_finds_the_same_signs(project):
    bundle, photo = str(project / "b"), (project / "discs/9.png").read_bytes()
    with (
        Triton("--bundle", bundle) as triton,
        running_server("--bundle", bundle, "--triton", triton.wait().address) as server,
        Client(server.address) as client,
    ):
        remote, local = (c.quantify(photo).surfaces[-2] for c in (client, Client(bundle=bundle)))
    assert remote.name == "erythema" and remote.area_px == pytest.approx(local.area_px, rel=1e-3)
    assert local.area_px > 0


@pytest.mark.parametrize(
    ("old", "new", "options", "cause"),
    [
        ("hair_loss", "hair loss", "--signs", "as in hair_loss"),
        ("hair_loss", "wound", "--signs", "uses the name wound"),
        ("hair_loss", "edema", "--signs", "labelled with edema"),
        ("[signs]", '[outline]\nview = "frame"', "", "goes under [signs]"),
        ("", "", "", "--signs"),
        ("", "", "--signs --ulcer b", "does not go with --ulcer"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_training(project, old, new, options, cause):
    (project / "bad.toml").write_text(RECIPE.replace(old, new))
    result = run(project, f"train --data discs --recipe bad.toml --work w --out o {options}")
    assert result.exit_code and cause in result.stderr and not list(project.glob("w/*.pt"))
