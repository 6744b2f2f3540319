"""What differs between two reports."""

from collections.abc import Iterator, Mapping

from woundgauge_verification.report import wording
from woundgauge_verification.results import Report


def differences(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            yield f"{name}: {old.get(name, 'absent')} -> {new.get(name, 'absent')}"


def inputs(report: Report) -> dict[str, str]:
    run, device = report.run, report.device
    return {
        "version": device.software_version,
        "backend": device.backend,
        "split": run.split,
        "consensus": run.consensus,
        "bundle": device.bundle_digest[:12],
        "code": run.code_digest[:12],
        "data": run.data_digest[:12],
        "criteria": run.criteria_digest[:12],
    }


def figures(report: Report) -> dict[str, str]:
    return {
        f"{result.requirement.id}, {scenario.name}, {figure.title}": wording.number(figure.estimate)
        for result in report.requirements
        for scenario in result.scenarios
        for figure in scenario.figures
    }
