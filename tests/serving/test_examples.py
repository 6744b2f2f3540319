"""The integration guide's examples, against a server with TLS and keys."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from needs import program
from serving.support import ROOT
from woundgauge.api.contract import SERVICES
from woundgauge.api.serving.keys import add_key


@pytest.fixture(scope="module")
def node_example(tmp_path_factory):
    """Beside the protos, and nothing else of the project."""
    folder = tmp_path_factory.mktemp("node")
    for part in ("proto", "examples/node"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("node_modules"))
    install = [program("npm"), "ci", "--prefer-offline", "--ignore-scripts", "--no-audit"]
    subprocess.run(install, cwd=folder / "examples/node", check=True)
    return folder / "examples/node/quantify.js"


@pytest.fixture(params=["python", "grpcurl", "node"])
def example(request):
    if request.param == "python":
        return [sys.executable, ROOT / "examples/quantify.py"]
    if request.param == "node":
        return [program("node"), request.getfixturevalue("node_example")]
    program("grpcurl")
    return [ROOT / "examples/quantify.sh"]


def test_an_example_measures_a_wound_and_reports_a_refusal(
    example, serve, tls, certificates, phantom, local_client, tmp_path
):
    (photo := tmp_path / "a wound.jpg").write_bytes(phantom.jpeg)
    key = add_key(tmp_path, "vendor")
    secured = serve(keys=tmp_path, **tls)

    def run(running, **variables):
        command = [*example, f"localhost:{running.server.port}", photo, "20"]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    expected = local_client.quantify(phantom.jpeg, scale={"marker_side_mm": 20}).wound.area_cm2
    ca = {"WOUNDGAUGE_CLIENT_CA": str(certificates / "ca.pem")}
    for done in (run(serve()), run(secured, WOUNDGAUGE_API_KEY=key, **ca)):
        assert done.returncode == 0, done.stderr
        area = re.search(r'area_?cm2"?:? ([\d.]+)', done.stdout, re.IGNORECASE)[1]
        assert float(area) == pytest.approx(expected, abs=0.01)
    refused = run(secured, WOUNDGAUGE_API_KEY="vendor.wrong", **ca)
    assert refused.returncode != 0
    assert "wrong or revoked" in refused.stderr


def test_grpcurl_finds_every_service_and_health_through_reflection(serve):
    grpcurl = [program("grpcurl"), "-plaintext", serve().address]
    assert set(subprocess.check_output([*grpcurl, "list"], text=True).split()) > set(SERVICES)
    reply = subprocess.check_output([*grpcurl, "grpc.health.v1.Health/Check"])
    assert json.loads(reply) == {"status": "SERVING"}
