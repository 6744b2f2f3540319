"""`woundgauge describe`."""

from pathlib import Path

import click

from woundgauge.cli import options
from woundgauge.cli.output import as_dict, echo_json
from woundgauge.cli.table import evidence_name
from woundgauge.client import Client


@click.command()
@options.json_option
@options.server_option
@options.bundle_option
def describe(as_json: bool, server: str | None, bundle: Path | None) -> None:
    """Show the device's version, intended use, bundle and claims."""
    with Client(server, bundle=bundle) as client:
        device = client.describe()
    if as_json:
        echo_json(as_dict(device))
        return
    click.echo(f"woundgauge {device.software_version}, {device.backend}")
    click.echo(f"Bundle {device.bundle_digest}\n\n{click.wrap_text(device.intended_use)}\n")
    for claim in device.surfaces:
        click.echo(f"{claim.name:16}{evidence_name(claim.evidence)}")
    if device.ulcer_evidence:
        click.echo(f"{'ulcer detection':16}{evidence_name(device.ulcer_evidence)}")
