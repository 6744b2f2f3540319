"""`woundgauge key`."""

from pathlib import Path

import click

from woundgauge.api.serving import keys
from woundgauge.cli.options import FOLDER
from woundgauge.cli.output import printable

_folder_option = click.option(
    "--keys",
    "folder",
    type=FOLDER,
    envvar="WOUNDGAUGE_KEYS",
    required=True,
    help="The folder that `serve --keys` reads.",
)


@click.group()
def key() -> None:
    """Manage callers' API keys. A running server sees a change at once."""


@key.command()
@click.argument("name")
@_folder_option
def add(name: str, folder: Path) -> None:
    """Print a new key for the caller NAME. Only its hash is stored."""
    click.echo(keys.add_key(folder, name))


@key.command()
@click.argument("name")
@_folder_option
def revoke(name: str, folder: Path) -> None:
    """Withdraw NAME's key."""
    keys.revoke_key(folder, name)


@key.command("list")
@_folder_option
def list_names(folder: Path) -> None:
    """Name the callers that have a key."""
    for name in keys.key_names(folder):
        click.echo(printable(name))
