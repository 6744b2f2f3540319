"""The whole report, in the order in which a reviewer reads it."""

from collections.abc import Iterator

from woundgauge_verification.report import records, summary
from woundgauge_verification.report.blocks import Block, Document, Grid, Heading, Text
from woundgauge_verification.results import Report


def full_document(report: Report, photos: bool) -> Document:
    rest = [
        *summary.limits(report),
        *summary.method(report),
        *records.trace_matrix(report),
        *records.test_records(report, photos),
        *data(report),
        *_configuration(report),
        *_approvals(),
    ]
    footer = f"Bundle {report.device.bundle_digest[:12]}, {report.run.date}."
    if photos and any(s.pictures for r in report.requirements for s in r.scenarios):
        footer += " Contains photos of patients."
    return Document("woundgauge verification report", footer, [*summary.first_page(report)], rest)


def data(report: Report) -> Iterator[Block]:
    yield Heading("Data", 2, "data")
    rows = [
        (
            f"{dataset.name}\n{dataset.digest[:12]}",
            f"{dataset.title}. {dataset.citation}",
            dataset.labelled_by,
            dataset.licence,
            str(dataset.cases),
            str(dataset.groups),
        )
        for dataset in report.datasets
    ]
    yield Text(f"Photos and groups are those of the {report.run.split} split.")
    columns = ("Dataset, digest", "Source", "Labelled by", "Licence", "Photos", "Groups")
    yield Grid(columns, rows, (14, 38, 24, 19, 7, 7))


def _configuration(report: Report) -> Iterator[Block]:
    device, run = report.device, report.run
    yield Heading("Configuration", 2, "configuration")
    facts = {
        "Device": f"version {device.software_version}, {device.backend} backend, {device.reached}",
        "Run": f"{run.date}, by {run.run_by}",
        "Suite's hardware": run.hardware,
        "Suite's software": run.software,
        "Tools": run.tools,
        "SHA-256 of the bundle": device.bundle_digest,
        "SHA-256 of the installed code": run.code_digest,
        "SHA-256 of the data": run.data_digest,
        "SHA-256 of the criteria": run.criteria_digest,
    }
    yield Grid((), list(facts.items()), (25, 80))
    yield Heading("Third-party software (SOUP)", 2, "soup")
    yield Text(
        "As installed where the suite ran, the suite's own packages among them. "
        "A server elsewhere may have other versions."
    )
    rows = [(p.name, p.version, p.maker, p.licence) for p in report.soup]
    yield Grid(("Title", "Version", "Maker", "Licence"), rows, (22, 13, 38, 32))


def _approvals() -> Iterator[Block]:
    yield Heading("Approvals", 2, "approvals")
    yield Text(
        "A program wrote this report. It is not reviewed or approved until people sign here."
    )
    rows = [
        (f"{role}\n\n\N{NO-BREAK SPACE}", "", "", "")
        for role in ("Tester", "Clinical reviewer", "Approver")
    ]
    yield Grid(("Role", "Name", "Date", "Signature"), rows, (20, 30, 20, 35))
