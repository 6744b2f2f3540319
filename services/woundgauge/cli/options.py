"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
FOLDER = click.Path(file_okay=False, path_type=Path)

bundle_option = click.option(
    "--bundle", type=FOLDER, help="A model bundle other than the shipped one."
)
server_option = click.option(
    "--server", metavar="HOST:PORT", help="Call a server instead of running here."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one line a result.")
photos_argument = click.argument("photos", nargs=-1, required=True, type=click.Path(path_type=Path))
