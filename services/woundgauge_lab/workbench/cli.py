"""The commands `woundgauge label` and `woundgauge labels`."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from woundgauge.errors import WoundgaugeError

if TYPE_CHECKING:
    from woundgauge_lab.workbench.crops import Box
    from woundgauge_lab.workbench.photos import Entry
    from woundgauge_lab.workbench.store import LabelStore
    from woundgauge_verification.datasets.description import Kind

_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_KINDS = click.Choice(["clinician", "person", "model"])

_cases = click.argument("cases", nargs=-1, required=True)
_data = click.option("--data", type=_EXISTING_FOLDER, required=True, help="A folder of datasets.")
_work = click.option("--work", type=_FOLDER, required=True, help="A scratch folder for pictures.")
_annotator = click.option("--annotator", required=True, help="Whose labels these are.")


_sources = click.option(
    "--data",
    "sources",
    type=_EXISTING_FOLDER,
    multiple=True,
    help="Where the photos are, if DIR borrows them. May be repeated.",
)
_classes = click.option(
    "--classes",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file of classes, in place of the device's surfaces.",
)


@click.command()
@click.argument("folder", metavar="DIR", type=_EXISTING_FOLDER)
@_annotator
@click.option("--kind", type=_KINDS, help="[default: as before, or person]")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@click.option(
    "--out", type=_FOLDER, help="Where labels go. [default: DIR, or DIR-labels for a dataset]"
)
@click.option(
    "--split",
    type=click.Choice(["train", "tune", "test"]),
    default="train",
    show_default=True,
    help="For photos that have none yet.",
)
@click.option("--blind", is_flag=True, help="Do not offer the device's prediction.")
@_classes
@_sources
def label(
    folder: Path,
    annotator: str,
    kind: "Kind | None",
    port: int,
    out: Path | None,
    split: str,
    blind: bool,
    classes: Path | None,
    sources: tuple[Path, ...],
) -> None:
    """Label the photos of a folder or dataset in the browser."""
    from woundgauge_lab.workbench.browser.serve import default_out, photos_within, serve
    from woundgauge_lab.workbench.browser.workspace import Workspace

    out = out or default_out(folder)
    store = _store(out, classes)
    entries = photos_within(folder, out, split, sources, partial(click.echo, err=True))
    workspace = Workspace(entries, store, annotator, kind, blind)
    try:
        store.describe()
    except OSError as error:
        message = f"Cannot write labels to {out} ({error.strerror}); choose another --out"
        raise click.ClickException(message) from error
    splits = ", ".join(sorted({entry.row["split"] for entry in entries}))
    about = f"{len(entries)} photo(s) ({splits}) as {annotator} ({workspace.kind}), into {out}"
    serve(workspace, port, lambda address: click.echo(f"Open {address} to label {about}"))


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

    photos = {}
    for source, photo in _select(data, cases, prefix).items():
        row = photo.origin[1].columns if photo.origin else photo.row
        matches = set(where) <= {f"{column}={value}" for column, value in row.items()}
        if matches and (not splits or row["split"] in splits):
            photos[source] = photo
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
        (source, partial(steps.render, source, photo, data, work, box, regions, blind))
        for source, photo in _select(data, cases, work).items()
    )


@labels.command()
@click.argument("edits", type=click.File(encoding="utf-8-sig"))
@_work
@click.option("--out", type=_FOLDER, required=True, help="The dataset that holds the labels.")
@_annotator
@click.option("--kind", type=_KINDS, default="model", show_default=True)
@_classes
def apply(
    edits: TextIO, work: Path, out: Path, annotator: str, kind: "Kind", classes: Path | None
) -> None:
    """Save the labels that the file EDITS describes, and draw each to be checked."""
    from woundgauge_lab.workbench.scripted import steps
    from woundgauge_lab.workbench.scripted.edits import parse_edits
    from woundgauge_verification.files import reading

    store = _store(out, classes)
    store.kind_of(annotator, kind, kind)
    with reading(Path(getattr(edits, "name", "-"))):
        cases = parse_edits(edits.read())
    _run_each(
        (case.source, partial(steps.apply, case, work, store, annotator, kind)) for case in cases
    )


@labels.command()
@click.argument("folder", metavar="DIR", type=_EXISTING_FOLDER)
@_annotator
@click.option("--format", "file_format", type=click.Choice(["coco", "labelme"]), required=True)
@click.option("--to", type=_FOLDER, required=True, help="A new or empty folder.")
@_sources
def export(
    folder: Path, annotator: str, file_format: str, to: Path, sources: tuple[Path, ...]
) -> None:
    """Export an annotator's finished labels in DIR, with upright copies of the photos."""
    from woundgauge_lab.workbench.export import export
    from woundgauge_lab.workbench.photos import list_photos

    entries = list_photos(folder, folder, sources=sources)
    count = export(_store(folder), entries, annotator, file_format, to)
    click.echo(f"Exported {count} photo(s) to {to}")


def _store(out: Path, classes: Path | None = None) -> "LabelStore":
    from woundgauge_lab.workbench.classes import read_classes
    from woundgauge_lab.workbench.store import LabelStore

    return LabelStore(out, read_classes(classes) if classes else None)


def _select(data: Path, names: Iterable[str], scratch: Path) -> "dict[str, Entry]":
    from woundgauge_lab.workbench.scripted.library import Library

    library = Library(data, scratch)
    return {source: photo for name in names for source, photo in library.select(name).items()}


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
