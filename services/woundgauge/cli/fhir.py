"""`woundgauge fhir`."""

from typing import BinaryIO

import click

from woundgauge.cli.saved import about_file, read_replies
from woundgauge.client import fhir_request
from woundgauge.errors import InvalidInputError


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--subject", metavar="Patient/ID", help="A FHIR reference to the patient.")
@click.option("--time", metavar="DATE", help="When the photo was taken, in ISO 8601.")
def fhir(file: BinaryIO, subject: str | None, time: str | None) -> None:
    """Write assessments as FHIR R4 bundles, one a line.

    FILE, or standard input, holds what assess, heal or classify printed with --json.
    """
    from woundgauge.api.fhir import export_fhir

    with about_file(getattr(file, "name", "<stdin>")):
        replies = read_replies(file.read())
        if not replies:
            raise InvalidInputError("FILE_UNUSABLE", "It holds no assessment.")
    requests = [fhir_request(reply, subject=subject, time=time) for reply in replies]
    click.echo("\n".join(export_fhir(None, request).bundle_json for request in requests))
