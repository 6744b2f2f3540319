import json
import re
import subprocess

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from needs import program
from pictures import encoded, opened
from woundgauge import Client, WoundgaugeError
from woundgauge.cli import main
from woundgauge.geometry.marker import find_markers
from woundgauge.limits import MAX_PHOTO_BYTES
from woundgauge.photo import decode_photo
from woundgauge.process import running_server


@pytest.fixture(scope="module")
def address():
    with running_server() as server:
        yield server.address


@pytest.fixture
def photo(phantom, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (path := tmp_path / "in" / "heel.v2.JPG").write_bytes(phantom.jpeg)
    return path


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_assess_writes_json_masks_and_an_overlay(photo, phantom, local_client, tmp_path):
    result = run("assess", photo, "--json", "--marker-mm", 20, "--masks", "m", "--overlay", "o")
    (record,) = lines(result)
    assert record["wound"]["area_cm2"] == pytest.approx(phantom.area_cm2, rel=0.1)
    assert "mask_png" not in result.stdout and "overlay_jpeg" not in record
    for claim in local_client.describe().surfaces:
        mask = Image.open(tmp_path / "m" / f"heel.v2.{claim.name}.png")
        assert mask.size == (1200, 900) and set(np.unique(mask)) <= {0, 255}
    assert Image.open(tmp_path / "o" / "heel.v2.overlay.jpg").width == 1024


def test_a_server_gives_the_same_answer(photo, address):
    here, there = (
        lines(run("assess", photo, "--json", *to))[0] for to in ([], ["--server", address])
    )
    assert here.pop("request_id") != there.pop("request_id")
    assert here == there


def test_a_refused_photo_is_reported_and_the_batch_goes_on(photo):
    photo.with_name("a.jpg").write_bytes(b"")
    photo.with_name("._heel.jpg").write_bytes(b"a Mac's sidecar")
    photo.with_name("notes.txt").write_text("x")
    result = run("assess", "absent.jpg", "in", "--json")
    reasons = [record.get("refusal", {}).get("reason") for record in lines(result)]
    assert reasons == ["FILE_ERROR", "PHOTO_EMPTY", None]
    assert "a.jpg" in result.stderr and "skipped 1" in result.stderr
    assert result.exit_code == 1


def test_an_empty_folder_is_no_success(photo, tmp_path):
    (tmp_path / "none").mkdir()
    result = run("assess", "none")
    assert result.exit_code == 1 and "holds no photos" in result.stderr


def test_photos_with_one_stem_do_not_overwrite_each_others_masks(photo):
    photo.with_suffix(".png").write_bytes(encoded(Image.open(photo).rotate(180)))
    first, second = lines(run("assess", "in", "--json", "--masks", "m"))
    assert "wound" in first and second["refusal"]["reason"] == "NAME_CLASH"


def test_a_second_run_does_not_assess_the_first_ones_outputs(photo):
    run("assess", "in", "--masks", "in", "--overlay", "in")
    assert len(lines(run("assess", "in", "--json"))) == 1


def test_the_table_shows_a_name_as_text_and_says_when_tilt_is_not_corrected(photo):
    result = run("assess", photo.rename("[red]a\x1b[2J.jpg"), "--mm-per-pixel", 0.1)
    assert r"[red]a\x1b[2J.jpg: 1 open wound" in result.stdout
    assert "not corrected for tilt" in result.stdout


def test_the_largest_file_passes_through_grpc_and_a_larger_one_does_not(address, phantom):
    with Client(address) as client:
        assert client.quantify(phantom.jpeg.ljust(MAX_PHOTO_BYTES, b"\0")).wounds
        with pytest.raises(WoundgaugeError) as caught:
            client.quantify(bytes(MAX_PHOTO_BYTES + 1))
    assert (caught.value.code, caught.value.reason) == ("RESOURCE_EXHAUSTED", "PHOTO_TOO_LARGE")


def test_a_refusal_keeps_its_reason_and_field_through_grpc(address, phantom):
    with Client(address) as client, pytest.raises(WoundgaugeError) as caught:
        client.quantify(phantom.jpeg, scale={"mm_per_pixel": -1})
    assert caught.value.reason == "FIELD_INVALID"
    assert caught.value.metadata == {"field": "scale.mm_per_pixel"}


def test_the_marker_sheet_prints_at_true_size(photo, tmp_path):
    run("marker", "sheet.pdf", "--marker-mm", 25, "--paper", "letter")
    page = subprocess.check_output([program("pdftoppm"), "-r", "254", "-gray", "sheet.pdf"])
    markers = find_markers(decode_photo(encoded(opened(page))))
    assert len(markers) >= 20
    assert [marker.side_px / 10 for marker in markers] == pytest.approx(
        [25] * len(markers), abs=0.1
    )


def test_the_demo_says_that_its_phantom_is_one_and_measures_it(photo, tmp_path):
    output = run("demo").stdout
    drawn, measured = map(float, re.findall(r"([\d.]+) cm²", output)[:2])
    assert "synthetic phantom" in output
    assert measured == pytest.approx(drawn, rel=0.1)
    assert (tmp_path / "out" / "phantom.overlay.jpg").exists()
