"""The shipped classifier, through the client and the command."""

import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from pictures import encoded, opened
from woundgauge import Client
from woundgauge.cli import main
from woundgauge.inference.bundle import Bundle
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.process import running_server
from woundgauge.v1.dfu_pb2 import ULCER_FINDING_NO_ULCER_SEEN, ULCER_FINDING_ULCER
from woundgauge_verification.datasets import Dataset


def test_a_server_and_a_local_client_agree(phantom, local_client):
    with running_server() as server, Client(server.address) as client:
        reply = client.classify(phantom.jpeg, request_id="a")
    here = local_client.classify(phantom.jpeg)
    assert (reply.request_id, reply.finding) == ("a", ULCER_FINDING_ULCER)
    assert reply.ulcer_probability == pytest.approx(here.ulcer_probability, abs=1e-3)


def test_the_region_is_in_the_upright_photo(phantom, local_client):
    picture = opened(phantom.jpeg)
    (exif := picture.getexif())[0x0112] = 6
    sideways = encoded(picture.rotate(90, expand=True), "JPEG", exif=exif, quality=95)
    box = local_client.classify(sideways).regions[0]
    inside = phantom.mask[box.top_px :, box.left_px :][: box.height_px, : box.width_px]
    assert inside.sum() > 0.9 * phantom.mask.sum() and inside.size < phantom.mask.size / 2


def test_a_batch_goes_on_after_a_refusal(phantom, tmp_path):
    (tmp_path / "a.jpg").write_bytes(b"no photo")
    (tmp_path / "b.jpg").write_bytes(phantom.jpeg)
    result = CliRunner().invoke(main, ["classify", str(tmp_path), "--json"])
    refused, answered = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1 and "ulcer_probability" not in refused and refused["refusal"]
    assert answered["threshold"] <= answered["ulcer_probability"] < 1
    text = CliRunner().invoke(main, ["classify", str(tmp_path / "b.jpg")]).stdout
    assert "cannot show whether diabetes" in text and "Seen in" in text


def test_healthy_skin_has_a_probability_and_no_region(shared, local_client):
    cases = Dataset.load(shared / "data/dfu-patches").cases
    case = next(c for c in cases if (c.split, c.columns["label"]) == ("tune", "healthy"))
    reply = local_client.classify(case.image.read_bytes())
    assert reply.finding == ULCER_FINDING_NO_ULCER_SEEN and not reply.regions
    assert 0 < reply.ulcer_probability < reply.threshold


def test_the_backend_gives_each_picture_its_own_probability(phantom):
    bundle = Bundle.load()
    side, picture = bundle.manifest.dfu.first.input_side, opened(phantom.jpeg)
    parts = (picture, picture.crop((0, 0, 200, 200)))
    batch = np.stack([part.resize((side, side)) for part in parts])
    backend = EmbeddedBackend(bundle)
    both = backend.run("dfu", batch)
    assert (both.shape, both.dtype) == ((2, 1), np.float32) and both[0] > both[1]
    assert backend.run("dfu", batch[1:]) == both[1:]


def test_measuring_does_not_load_the_booster():
    script = (
        "import sys, woundgauge, woundgauge.phantom as p;"
        "woundgauge.Client().quantify(p.draw_phantom(size=(400, 300)).jpeg);"
        "assert 'xgboost' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
