"""Records what a report supports, and holds later runs to it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from woundgauge.errors import InvalidInputError
from woundgauge.inference.bundle import record_verified
from woundgauge_verification.files import reading
from woundgauge_verification.report import seal
from woundgauge_verification.report.comparison import differences
from woundgauge_verification.report.markdown import render_summary
from woundgauge_verification.results import Report, Verdict
from woundgauge_verification.trace.trace import Trace


class Released(BaseModel):
    format_version: Literal[1] = 1
    bundle_digest: str
    verdicts: dict[str, Verdict]


def read_for_release(path: Path) -> Report:
    """Only a whole, unedited run on the test split supports a claim."""
    if not path.is_dir() and path.name not in seal.FILES:
        raise _refused([f"{path.name} is not among a report's sealed files; give the folder"])
    seal.check(path if path.is_dir() else path.parent)
    report = Report.read(path)
    if report.run.split != "test" or report.run.selection not in ("claims", "all"):
        raise _refused(["it is not a run of every requirement on the test split"])
    return report


def record_claims(report: Report, bundle: Path) -> None:
    record_verified(bundle, report.device.bundle_digest, report.supported_claims)


def release(report: Report, trace: Trace, bundle: Path, verdicts: Path, summary: Path) -> None:
    """Anomalies come from `trace`, since they are written after the run that shows them."""
    if report.run.criteria_digest != trace.digest:
        raise _refused(["the requirements or protocols have changed since the run"])
    if faults := [*_unexplained(report, trace), *map(": ".join, trace.faults())]:
        raise _refused(faults)
    for path in (verdicts, summary):
        path.parent.mkdir(parents=True, exist_ok=True)
    record_claims(report, bundle)
    released = Released(bundle_digest=report.device.bundle_digest, verdicts=report.verdicts)
    verdicts.write_text(released.model_dump_json(indent=1) + "\n", "utf-8")
    summary.write_text(render_summary(_as_released(report, trace)), "utf-8")


def departures(report: Report, trace: Trace, verdicts: Path) -> Iterator[str]:
    """Each way in which a run departs from the release."""
    with reading(verdicts):
        released = Released.model_validate_json(verdicts.read_bytes())
    if report.run.split != "test":
        yield f"the run is on the {report.run.split} split"
    if report.device.bundle_digest != released.bundle_digest:
        yield "the bundle is not the released one"
    if set(report.device.verified) != set(report.supported_claims):
        yield f"the device claims {report.device.verified}, not {report.supported_claims}"
    yield from differences(released.verdicts, report.verdicts)
    yield from report.trace_faults
    yield from _unexplained(report, trace)


def _unexplained(report: Report, trace: Trace) -> Iterator[str]:
    for name, verdict in report.verdicts.items():
        if verdict is not Verdict.PASS and not trace.anomalies_of(name):
            yield f"{name} is {verdict}, and has no anomaly on record"


def _as_released(report: Report, trace: Trace) -> Report:
    """The report as a default run gives it, once the claims are recorded."""
    report = report.model_copy(deep=True)
    device, verified = report.device, report.supported_claims
    findings = device.verified + device.investigational
    device.verified, device.investigational = verified, [n for n in findings if n not in verified]
    for result in report.requirements:
        result.selected = result.requirement.is_needed_for(verified)
    report.run.selection, report.trace_faults = "claims", []
    report.passed = all(r.verdict is Verdict.PASS for r in report.requirements if r.selected)
    report.anomalies = list(trace.anomalies.values())
    return report


def _refused(causes: list[str]) -> InvalidInputError:
    return InvalidInputError("NOT_RELEASABLE", "Nothing was recorded:\n  " + "\n  ".join(causes))
