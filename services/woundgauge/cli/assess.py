"""`woundgauge assess`."""

from pathlib import Path
from typing import Any

import click

from woundgauge.cli import options
from woundgauge.cli.batch import find_photos, read_photo, run_batch
from woundgauge.cli.output import as_dict, echo_json, printable
from woundgauge.cli.scale import scale_hints, scale_options
from woundgauge.cli.table import print_assessment
from woundgauge.client import Client
from woundgauge.errors import InvalidInputError
from woundgauge.v1.quantification_pb2 import QuantifyResponse


@click.command()
@options.photos_argument
@options.json_option
@click.option("--masks", type=options.FOLDER, help="Write DIR/<stem>.<surface>.png.")
@click.option("--overlay", type=options.FOLDER, help="Write DIR/<stem>.overlay.jpg.")
@click.option(
    "--outline",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Measure this PNG mask of one photo instead of finding the wound.",
)
@scale_options
@options.server_option
@options.bundle_option
def assess(
    photos: tuple[Path, ...],
    as_json: bool,
    masks: Path | None,
    overlay: Path | None,
    outline: Path | None,
    server: str | None,
    bundle: Path | None,
    **scale: Any,
) -> None:
    """Outline and measure the wounds in PHOTOS, which are files or folders."""
    paths = find_photos(photos)
    if outline and len(paths) > 1:
        raise click.UsageError("--outline goes with one photo.")
    fields = {
        "scale": scale_hints(scale),
        "outline": {"mask_png": read_photo(outline)} if outline else None,
        "include_masks": masks is not None,
        "include_overlay": overlay is not None,
    }
    for folder in filter(None, (masks, overlay)):
        folder.mkdir(parents=True, exist_ok=True)
    first_with_stem = {path.stem.casefold(): path for path in reversed(paths)}

    def work(path: Path) -> QuantifyResponse:
        first = first_with_stem[path.stem.casefold()]
        if (masks or overlay) and first != path:
            raise InvalidInputError(
                "NAME_CLASH", f"Its outputs would overwrite those of {first}. Rename one of them."
            )
        response = client.quantify(read_photo(path), **fields)
        save_pictures(response, path.stem, masks, overlay)
        return response

    def show(path: Path, response: QuantifyResponse) -> None:
        if as_json:
            record = {"photo": str(path), **as_dict(response)}
            record.setdefault("wounds", [])
            echo_json(record)
        else:
            print_assessment(printable(path), response)

    with Client(server, bundle=bundle) as client:
        run_batch(paths, work, show, as_json)


def save_pictures(
    response: QuantifyResponse, stem: str, masks: Path | None, overlay: Path | None
) -> None:
    """Move the pictures out of `response` into files."""
    if masks:
        for surface in (response.wound, *response.surfaces):
            (masks / f"{stem}.{surface.name}.png").write_bytes(surface.mask_png)
            surface.ClearField("mask_png")
    if overlay:
        (overlay / f"{stem}.overlay.jpg").write_bytes(response.overlay_jpeg)
        response.ClearField("overlay_jpeg")
