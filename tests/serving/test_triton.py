"""Answers through a real Triton."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from needs import program
from pictures import opened
from serving.support import WOUNDGAUGE, Triton, refusal, small_photo, wait_until
from woundgauge import Client
from woundgauge.api.device import Device
from woundgauge.inference.bundle import Bundle
from woundgauge.inference.triton.install import installed_triton
from woundgauge.inference.triton.local import triton_command
from woundgauge.inference.triton.names import MAX_BATCH, input_sides
from woundgauge.inference.triton.repository import write_repository
from woundgauge.process import running_server
from woundgauge.settings import load_settings
from woundgauge_verification.datasets import Dataset
from woundgauge_verification.protocols.steps.serving import agreement
from woundgauge_verification.results import Report, Verdict

SCALE = {"mm_per_pixel": 0.3}


@pytest.fixture(scope="module")
def gateway(triton):
    with running_server("--triton", triton.address) as server:
        yield server


@pytest.fixture(scope="module")
def client(gateway):
    with Client(gateway.address) as connected:
        yield connected


@pytest.fixture(scope="module")
def backend(triton):
    with closing(Device.load(load_settings(triton=triton.address))) as loaded:
        yield loaded.backend


@pytest.fixture(params=["phantom", "clinic"])
def photos(request):
    if request.param == "phantom":
        return [small_photo(3), small_photo(0)]
    cases = Dataset.load(request.getfixturevalue("shared") / "data/fuseg").cases
    return [case.image.read_bytes() for case in cases if case.split == "tune"][:5]


def test_the_description_names_the_backend(client, local_client):
    assert client.describe().backend == "triton"
    assert client.describe().bundle_digest == local_client.describe().bundle_digest


def test_masks_scores_and_ulcers_are_the_same_as_embedded(client, local_client, photos):
    found = [agreement(client, local_client, photo) for photo in photos]
    assert all(each.ious and each.ulcer_gap is not None for each in found)
    assert min(iou for each in found for iou in each.ious) >= 0.995
    assert max(max(each.score_gap, each.ulcer_gap) for each in found) <= 0.001


def test_healing_is_the_same_as_embedded(client, local_client):
    visits = [
        {"time": f"2026-03-{day:02}", "photo": small_photo(number), "scale": SCALE}
        for day, number in ((1, 3), (15, 0))
    ]
    ours, theirs = (c.assess_healing(visits=visits, request_id="a") for c in (client, local_client))
    assert ours == theirs


@pytest.mark.parametrize("model", ["outline", "surface", "dfu"])
def test_a_batch_beyond_tritons_largest_keeps_its_order(backend, device, model):
    side = input_sides(device.bundle)[model]
    pictures = [opened(small_photo(n % 4)).rotate(40 * n) for n in range(MAX_BATCH + 1)]
    pixels = np.stack([picture.resize((side, side)) for picture in pictures])
    expected = device.backend.run(model, pixels)
    assert np.ptp(expected, axis=0).max() > 0.001
    np.testing.assert_allclose(backend.run(model, pixels), expected, atol=1e-4)


def test_batching_shows_in_tritons_own_statistics(triton, client):
    before = triton.statistics("outline")

    def some_calls_met():
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(client.quantify, [small_photo()] * 16))
        after = triton.statistics("outline")
        pictures = after.inference_count - before.inference_count
        return after.execution_count - before.execution_count < pictures

    assert any(some_calls_met() for _ in range(10))  # on busy cores, a round's calls may never meet


def test_verify_gives_the_same_verdicts_and_names_the_backend(gateway, shared, tmp_path):
    def report(name, *options):
        command = [*WOUNDGAUGE, "verify", "--data", shared / "data/medetec", "--split", "tune"]
        for pattern in ("SERVE-*", "EVIDENCE-*", "INTENDED-*"):
            command += ["--only", f"REQ-{pattern}"]
        subprocess.run([*command, "--no-photos", "--out", tmp_path / name, *options])
        return Report.read(tmp_path / name)

    embedded, remote = report("embedded"), report("triton", "--server", gateway.address)
    assert remote.verdicts == embedded.verdicts
    assert remote.verdicts["REQ-SERVE-PARITY"] is Verdict.PASS
    assert remote.verdicts["REQ-SERVE-GPU"] is Verdict.NOT_RUN
    assert (embedded.device.backend, remote.device.backend) == ("embedded", "triton")
    assert "triton backend" in (tmp_path / "triton/report.html").read_text()


def test_a_triton_with_another_bundle_is_refused(triton, light_bundle):
    settings = load_settings(triton=triton.address, bundle=light_bundle)
    assert refusal(Device.load, settings) == ("FAILED_PRECONDITION", "BUNDLE_MISMATCH")


@pytest.fixture
def repository(light_bundle, tmp_path):
    write_repository(Bundle.load(light_bundle), "cpu", tmp_path)
    return tmp_path


def launch(repository, *options):
    triton = installed_triton()
    return lambda port: ([*triton_command(triton, repository, port), *options], triton.environment)


def test_triton_refuses_to_load_swapped_weights(repository, capfd):
    (outline,), (surface,) = (
        repository.glob(f"{name}-*/1/*.onnx") for name in ("outline", "surface")
    )
    outline.write_bytes(surface.read_bytes())
    with Triton(launch=launch(repository)) as triton:
        assert triton.process.wait(120) != 0
    assert "does not match its checksum" in capfd.readouterr().err


def test_the_way_to_triton_can_be_mutual_tls(repository, light_bundle, certificates):
    options = ["--grpc-use-ssl=true", "--grpc-use-ssl-mutual=true"]
    for name, file in (
        ("server-cert", "server.pem"),
        ("server-key", "server.key"),
        ("root-cert", "ca.pem"),
    ):
        options.append(f"--grpc-{name}={certificates / file}")
    with Triton(launch=launch(repository, *options)) as triton:
        for name, replicas in (("clinic", 1), ("stranger", 0)):
            settings = load_settings(
                triton=triton.wait().address,
                bundle=light_bundle,
                triton_ca=certificates / "ca.pem",
                triton_cert=certificates / f"{name}.pem",
                triton_key=certificates / f"{name}.key",
            )
            with closing(Device.load(settings)) as device:
                assert device.ready_replicas() == replicas


@pytest.mark.parametrize("backend_name", ["embedded", "triton"])
def test_the_device_opens_no_connection_that_was_not_configured(backend_name, triton, tmp_path):
    """Seen as system calls, so that native libraries and name look-ups count too."""
    calls = tmp_path / "calls"
    trace = [program("strace"), "-f", "--seccomp-bpf", "-qq", "-s0", "-o", calls, "-D"]
    trace += ["-e", "trace=connect,sendto,sendmsg,sendmmsg,listen"]
    options = ["--triton", triton.address] if backend_name == "triton" else []
    command = [*trace, *WOUNDGAUGE, "serve", "--port", "0", "--web", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with Client(server.stdout.readline().split()[-1]) as client:
                client.quantify(small_photo(), include_overlay=True)
                client.classify(small_photo())
                client.assess_healing(visits=[{"time": "2026-03-01", "photo": small_photo()}])
        finally:
            server.terminate()
    wait_until(lambda: "listen(" in calls.read_text())
    reached = re.findall(r'sin6?_port=htons\((\d+)\)[^}]*?"(?:::ffff:)?([^"]+)"', calls.read_text())
    assert {f"{host}:{port}" for port, host in reached} == set(options[1:])
