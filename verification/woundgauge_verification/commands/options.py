"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from woundgauge_verification.datasets import Dataset
    from woundgauge_verification.trace.trace import Trace

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)

trace_option = click.option(
    "--trace",
    "extra_traces",
    type=EXISTING_FOLDER,
    multiple=True,
    help="A folder of your own requirements and protocols, added to the project's.",
)


def load_trace(extra: Sequence[Path]) -> "Trace":
    from woundgauge_verification.trace.trace import Trace, trace_folders

    return Trace.load(trace_folders(extra))


def load_datasets(folders: Sequence[Path]) -> list["Dataset"]:
    from woundgauge_verification.datasets import find_datasets

    for folder in folders:
        if not any(folder.glob("dataset.toml")) and not any(folder.glob("*/dataset.toml")):
            raise click.ClickException(
                f"{folder}: neither it nor a folder in it has a dataset.toml"
            )
    return find_datasets(folders)


def fail_on(faults: Sequence[str], otherwise: str) -> None:
    click.echo("\n".join(faults) or otherwise)
    if faults:
        raise SystemExit(1)
