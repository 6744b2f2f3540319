"""The commands `woundgauge label` and `woundgauge labels`."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from woundgauge.errors import WoundgaugeError

if TYPE_CHECKING:
    from woundgauge_lab.workbench.photos import BorrowedPhoto
    from woundgauge_lab.workbench.store import Box, Kind

_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_KINDS = click.Choice(["clinician", "person", "model"])

_cases = click.argument("cases", nargs=-1, required=True)
_data = click.option("--data", type=_EXISTING_FOLDER, required=True, help="A folder of datasets.")
_work = click.option("--work", type=_FOLDER, required=True, help="A scratch folder for pictures.")
_annotator = click.option("--annotator", required=True, help="Whose labels these are.")


@click.command()
def label() -> None:
    """Label photos in the browser."""


@click.group()
def labels() -> None:
    """Label photos from a script, and export labels."""


@labels.command()
@_cases
@_data
@click.option("--to", "prefix", type=Path, required=True, help="Writes TO-01.png, TO-02.png...")
@click.option("--split", "splits", multiple=True, help="Only this split. May be repeated.")
@click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Only these rows.")
@click.option("--columns", type=click.IntRange(1), default=7, show_default=True)
@click.option("--rows", type=click.IntRange(1), default=5, show_default=True)
@click.option("--tile", type=click.IntRange(64, 1024), default=220, show_default=True)
def sheet(
    cases: tuple[str, ...],
    data: Path,
    prefix: Path,
    splits: tuple[str, ...],
    where: tuple[str, ...],
    columns: int,
    rows: int,
    tile: int,
) -> None:
    """Draw contact sheets of CASES, each DATASET or DATASET/ID."""
    from woundgauge_lab.workbench.scripted.steps import write_sheets

    photos = [
        photo
        for photo in _select(data, cases)
        if (not splits or photo.case.split in splits)
        and set(where) <= {f"{column}={value}" for column, value in photo.case.columns.items()}
    ]
    if not photos:
        raise click.ClickException("No case matches")
    for path in write_sheets(photos, prefix, columns, rows, tile):
        click.echo(path)


def _box(_context: click.Context, _option: click.Parameter, text: str | None) -> "Box | None":
    if text is None:
        return None
    try:
        left, top, right, bottom = map(int, text.split(","))
    except ValueError:
        raise click.BadParameter("expected four whole numbers, LEFT,TOP,RIGHT,BOTTOM") from None
    return left, top, right, bottom


@labels.command()
@_cases
@_data
@_work
@click.option("--box", callback=_box, metavar="L,T,R,B", help="The crop, in the photo's pixels.")
@click.option("--regions", type=click.IntRange(4, 400), default=100, show_default=True)
@click.option("--blind", is_flag=True, help="Do not show, or zoom to, the published outline.")
def render(
    cases: tuple[str, ...], data: Path, work: Path, box: "Box | None", regions: int, blind: bool
) -> None:
    """Draw a crop of each of CASES (DATASET/ID) with numbered regions."""
    from woundgauge_lab.workbench.scripted import steps

    _run_each(
        (photo.source, partial(steps.render, photo, work, box, regions, blind))
        for photo in _select(data, cases)
    )


@labels.command()
@click.argument("edits", type=click.File(encoding="utf-8-sig"))
@_work
@click.option("--out", type=_FOLDER, required=True, help="The dataset that holds the labels.")
@_annotator
@click.option("--kind", type=_KINDS, default="model", show_default=True)
def apply(edits: TextIO, work: Path, out: Path, annotator: str, kind: "Kind") -> None:
    """Save the labels that the file EDITS describes, and draw each to be checked."""
    from woundgauge_lab.workbench.scripted import steps
    from woundgauge_lab.workbench.scripted.edits import parse_edits
    from woundgauge_lab.workbench.store import LabelStore

    store = LabelStore(out)
    _run_each(
        (case.source, partial(steps.apply, case, work, store, annotator, kind))
        for case in parse_edits(edits.read())
    )


def _select(data: Path, names: Iterable[str]) -> "list[BorrowedPhoto]":
    from woundgauge_lab.workbench.photos import Library

    library = Library(data)
    return [photo for name in names for photo in library.select(name)]


def _run_each(jobs: Iterable[tuple[str, Callable[[], str]]]) -> None:
    """A refused case is reported and the others go on."""
    refused = False
    for name, job in jobs:
        try:
            click.echo(job())
        except WoundgaugeError as error:
            click.echo(f"Error: {name}: {error}", err=True)
            refused = True
    if refused:
        raise SystemExit(1)
