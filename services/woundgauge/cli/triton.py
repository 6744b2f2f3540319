"""`woundgauge triton`."""

from pathlib import Path
from typing import Literal

import click

from woundgauge.cli.options import FOLDER, bundle_option

_PORT = click.IntRange(1, 65535)


@click.group()
def triton() -> None:
    """Serve the bundle's models on NVIDIA Triton."""


@triton.command()
@click.option("--port", type=_PORT, default=8001, show_default=True, help="gRPC, on 127.0.0.1.")
@click.option("--metrics", type=_PORT, metavar="PORT", help="Serve Triton's own metrics too.")
@bundle_option
def up(port: int, metrics: int | None, bundle: Path | None) -> None:
    """Run a Triton for the CPU in the foreground, installing it on first use. Linux only."""
    from woundgauge.inference.bundle import Bundle
    from woundgauge.inference.triton.local import become_triton
    from woundgauge.settings import load_settings

    settings = load_settings(bundle=bundle)
    become_triton(Bundle.load(settings.bundle), port, metrics, settings.threads)


@triton.command()
def install() -> None:
    """Install the Triton that `up` runs, and print where it is."""
    from woundgauge.inference.triton.install import installed_triton

    click.echo(installed_triton().folder)


@triton.command()
@click.argument("out", type=FOLDER)
@click.option("--target", type=click.Choice(["gpu", "cpu"]), required=True)
@bundle_option
def repository(out: Path, target: Literal["gpu", "cpu"], bundle: Path | None) -> None:
    """Write the bundle's models into the model repository OUT, beside any that it holds."""
    from woundgauge.inference.bundle import Bundle
    from woundgauge.inference.triton.repository import write_repository
    from woundgauge.settings import load_settings

    models = write_repository(Bundle.load(load_settings(bundle=bundle).bundle), target, out)
    click.echo("\n".join(models))
