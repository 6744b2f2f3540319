import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from verification.made_up import FakeDevice, make_dataset
from woundgauge.cli import main
from woundgauge.inference.bundle import SHIPPED_BUNDLE, Bundle
from woundgauge_verification.commands import options
from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.report import seal, wording
from woundgauge_verification.report.writing import write_report
from woundgauge_verification.results import Figure, Report, Verdict
from woundgauge_verification.trace.items import Anomaly
from woundgauge_verification.trace.trace import Trace, trace_folders
from woundgauge_verification.verification import verify

HOSTILE = "<script>alert(1)</script> <b>& | Ünïcode"


def command(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def small_trace(explained=True):
    """The criteria of the wound and of bone, which the fake device does not assess."""
    trace = Trace.load(trace_folders())
    kept = {name: trace.requirements[name] for name in ("REQ-WOUND", "REQ-BONE")}
    hazards = {name: trace.hazards[name] for r in kept.values() for name in r.controls}
    anomaly = Anomaly(id="ANO-BONE", requirements=["REQ-BONE"], text="Not assessed.")
    scenarios = [s for s in trace.scenarios if s.links.keys() <= kept.keys()]
    return Trace(hazards, kept, {"ANO-BONE": anomaly} if explained else {}, scenarios)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    dataset = make_dataset(folder / "clinic", extra=f'labelled_by = "{HOSTILE}"')
    device = FakeDevice([dataset], lambda mask: np.roll(mask, 1, axis=0))
    device.description.bundle_digest = Bundle.load().digest
    report = verify(Bench(device, [dataset]), small_trace())
    (folder / "out").mkdir()
    write_report(report, folder / "out")
    return report, folder / "out"


@pytest.fixture
def out(original, tmp_path):
    return shutil.copytree(original[1], tmp_path / "out")


def rewritten(out, change):
    report = Report.read(out)
    change(report)
    (out / "report.json").write_text(report.model_dump_json())
    seal.seal(out)
    return out


def test_page_one_has_every_verdict_and_its_figure(out):
    first = PdfReader(out / "report.pdf").pages[0].extract_text()
    assert all(text in first for text in ("PASSED", "Mean IoU", "22 groups", "Bone", "NOT RUN"))


@pytest.mark.parametrize(
    ("value", "limit", "shown"),
    [(0.90462, ">= 0.905", "0.9046"), (0.50004, "> 0.5", "0.50004"), (0.9051, ">= 0.905", "0.905")],
)
def test_rounding_never_carries_a_figure_across_its_limit(value, limit, shown):
    figure = Figure(title="Dice", estimate=Estimate(value=value), limit=limit)
    assert wording.in_a_line(figure).startswith(f"Dice: {shown},")


def test_users_text_stays_text(out):
    html = (out / "report.html").read_text()
    assert "<script>" not in html and "&lt;script&gt;" in html and 'src="http' not in html
    assert "<b>&" in "".join(page.extract_text() for page in PdfReader(out / "report.pdf").pages)


def test_photos_can_be_left_out(original, out):
    assert "image/jpeg" in (out / "report.html").read_text()
    assert b"DCTDecode" in (out / "report.pdf").read_bytes()
    write_report(original[0], out, photos=False)
    assert "image/jpeg" not in (out / "report.html").read_text()
    assert b"DCTDecode" not in (out / "report.pdf").read_bytes()


def test_junit_skips_what_is_not_selected(out):
    suite = ElementTree.parse(out / "junit.xml").find("testsuite")
    assert [suite.get(total) for total in ("tests", "failures", "skipped")] == ["3", "0", "1"]


def test_the_json_has_each_photos_counts_and_the_soup(out):
    report = Report.read(out)
    assert len(report.requirements[0].scenarios[0].cases.rows) == 25
    assert {"onnxruntime", "numpy"} <= {package.name for package in report.soup}
    assert "torch" not in {package.name for package in report.soup}


@pytest.mark.parametrize("name", seal.FILES)
def test_an_edited_report_is_caught(out, name):
    assert command("report", "check", out).exit_code == 0
    (out / name).write_bytes((out / name).read_bytes() + b" ")
    result = command("report", "check", out)
    assert result.exit_code == 1 and f"{name}: the file has changed" in result.output


def test_a_signature_catches_an_edit_with_new_digests_and_another_key(out, tmp_path):
    key, other = tmp_path / "qa.key", tmp_path / "other.key"
    assert [command("report", "keygen", k).exit_code for k in (key, other, key)] == [0, 0, 1]
    assert key.stat().st_mode & 0o077 == 0
    assert "not signed" in command("report", "check", out, "--key", f"{key}.pub").output
    assert command("report", "sign", out, "--key", key).exit_code == 0
    assert command("report", "check", out, "--key", f"{key}.pub").exit_code == 0
    assert command("report", "check", out, "--key", f"{other}.pub").exit_code == 1
    assert command("report", "check", out).exit_code == 2
    rewritten(out, lambda report: setattr(report, "passed", False))
    assert command("report", "check", out, "--key", f"{key}.pub").exit_code == 1
    assert "signed report" in command("verify", "--data", tmp_path, "--out", out).output


def fail_the_wound(report):
    report.requirements[0].verdict = Verdict.FAIL
    report.requirements[0].scenarios[0].figures[0].estimate.value = 0.25


def test_two_reports_can_be_compared(original, out):
    assert command("report", "compare", original[1], out).exit_code == 0
    result = command("report", "compare", original[1], rewritten(out, fail_the_wound))
    assert result.exit_code == 1
    assert "REQ-WOUND: PASS -> FAIL" in result.output and "-> 0.250" in result.output


@pytest.fixture
def release(out, tmp_path, monkeypatch):
    """Releases `out` into a copy of the shipped bundle."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(options, "load_trace", lambda _: small_trace())
    shutil.copytree(SHIPPED_BUNDLE, "bundle", ignore=shutil.ignore_patterns("verified.json"))
    return lambda: command("report", "release", out / "report.json", "--bundle", "bundle")


def test_a_release_records_claims_verdicts_and_summary(release, out, tmp_path):
    assert release().exit_code == 0
    assert Bundle.load(tmp_path / "bundle").verified == {"wound"}
    summary = (tmp_path / "docs" / "verification-summary.md").read_text()
    assert "| ● Wound | PASS |" in summary and "ANO-BONE" in summary
    assert str(tmp_path) not in summary and "\\<script>" in summary
    assert command("report", "unchanged", out).exit_code == 0
    result = command("report", "unchanged", rewritten(out, fail_the_wound))
    assert result.exit_code == 1
    assert all(text in result.output for text in ("PASS -> FAIL", "no anomaly", "device claims"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda report: setattr(report.run, "split", "tune"), "test split"),
        (lambda report: setattr(report.run, "selection", "only REQ-WOUND"), "every requirement"),
        (lambda report: setattr(report.run, "criteria_digest", "0"), "changed since the run"),
        (lambda report: setattr(report.device, "bundle_digest", "0"), "not those of the bundle"),
        (fail_the_wound, "REQ-WOUND is FAIL, and has no anomaly"),
    ],
)
def test_a_report_that_cannot_support_a_release_records_nothing(
    release, out, tmp_path, change, cause
):
    rewritten(out, change)
    assert cause in release().output
    assert not [*tmp_path.glob("**/verified.json"), *tmp_path.glob("**/verdicts.json")]


def test_a_copy_beside_the_sealed_files_supports_no_claim(release, out, tmp_path):
    copy = shutil.copy(out / "report.json", out / "edited.json")
    result = command("report", "claim", copy, "--bundle", "bundle")
    assert result.exit_code == 1 and "sealed files" in result.output
    assert not Bundle.load(tmp_path / "bundle").verified


def test_verify_judges_a_server_that_it_starts(clinic, tmp_path):
    only = [
        f"--only=REQ-{name}" for name in ("DATA-*", "SIZE-NO-GUESS", "PHOTO-DAMAGED", "ANATOMY")
    ]
    result = command("verify", "--data", clinic.root, "--out", tmp_path / "out", *only)
    assert result.exit_code == 0, result.output
    assert "PASSED: 5 of 5" in result.output
    assert Report.read(tmp_path / "out").device.bundle_digest == Bundle.load().digest
