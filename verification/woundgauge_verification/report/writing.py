"""Writes a report's folder."""

from pathlib import Path

from woundgauge_verification.report.document import full_document
from woundgauge_verification.report.html import render_html
from woundgauge_verification.report.junit import render_junit
from woundgauge_verification.report.pdf import render_pdf
from woundgauge_verification.report.seal import seal
from woundgauge_verification.results import Report


def write_report(report: Report, folder: Path, photos: bool = True) -> None:
    document = full_document(report, photos)
    files = {
        "report.json": report.model_dump_json(indent=1).encode(),
        "junit.xml": render_junit(report),
        "report.html": render_html(document).encode(),
        "report.pdf": render_pdf(document),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    seal(folder)
