import json
import shutil
import subprocess
import sys

import pytest

from woundgauge.errors import BundleError
from woundgauge.inference.bundle import SHIPPED_BUNDLE, Bundle, record_verified


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED_BUNDLE, tmp_path / "bundle")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_changed_network_is_refused(folder):
    with (folder / "outline.onnx").open("ab") as file:
        file.write(b"\0")
    with pytest.raises(BundleError, match=r"outline\.onnx does not match its checksum"):
        Bundle.load(folder)


def test_a_folder_without_a_manifest_is_refused(tmp_path):
    with pytest.raises(BundleError, match=r"manifest\.json"):
        Bundle.load(tmp_path)


def test_a_later_format_is_refused_by_name(folder):
    edit_manifest(folder, format_version=2)
    with pytest.raises(BundleError, match="format_version"):
        Bundle.load(folder)


def test_neither_a_verdict_nor_layout_changes_the_digest(folder):
    digest = Bundle.load(folder).digest
    record_verified(folder, digest, ["bone"])
    edit_manifest(folder)
    assert (Bundle.load(folder).digest, Bundle.load(folder).verified) == (digest, {"bone"})


def test_a_changed_threshold_voids_the_verdicts(folder):
    digest = Bundle.load(folder).digest
    record_verified(folder, digest, ["wound"])
    edit_manifest(folder, decisions={"thresholds": {"wound": 0.123}})
    assert Bundle.load(folder).verified == set()
    with pytest.raises(BundleError):
        record_verified(folder, digest, ["wound"])


def test_the_shipped_bundle_is_under_40_mb():
    assert sum(file.stat().st_size for file in SHIPPED_BUNDLE.iterdir()) < 40e6


def test_the_device_runs_without_pytorch(phantom):
    program = (
        "import sys; sys.modules['torch'] = None; import woundgauge;"
        "print(len(woundgauge.Client().quantify(sys.stdin.buffer.read()).wounds))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", program], input=phantom.jpeg)) == 1
