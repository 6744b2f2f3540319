"""`woundgauge classify`."""

from pathlib import Path

import click

from woundgauge.cli import options
from woundgauge.cli.batch import find_photos, read_photo, run_batch
from woundgauge.cli.output import as_dict, console, echo_json, printable
from woundgauge.cli.table import evidence_name
from woundgauge.client import Client
from woundgauge.v1.dfu_pb2 import ClassifyResponse


@click.command()
@options.photos_argument
@options.json_option
@options.server_option
@options.bundle_option
def classify(
    photos: tuple[Path, ...], as_json: bool, server: str | None, bundle: Path | None
) -> None:
    """Detect an ulcer in PHOTOS, which are files or folders. It cannot tell the ulcer's cause."""
    paths = find_photos(photos)
    show = _print_json if as_json else _print_text
    with Client(server, bundle=bundle) as client:
        run_batch(paths, lambda path: client.classify(read_photo(path)), show, as_json)


def _print_json(path: Path, response: ClassifyResponse) -> None:
    record = {"photo": str(path), **as_dict(response)}
    record.setdefault("regions", [])
    echo_json(record)


def _print_text(path: Path, response: ClassifyResponse) -> None:
    screen = console()
    screen.print(f"{printable(path)}: {response.summary}", style="bold")
    screen.print(
        f"  Probability {_rounded(response.ulcer_probability)}, "
        f"threshold {_rounded(response.threshold)} ({evidence_name(response.evidence)})"
    )
    for region in response.regions:
        screen.print(
            f"  Seen in {region.width_px} x {region.height_px} px at "
            f"({region.left_px}, {region.top_px}): {_rounded(region.ulcer_probability)}"
        )


def _rounded(probability: float) -> str:
    """Never 0 or 1, which would claim certainty."""
    if probability < 0.01:
        return "under 0.01"
    return "over 0.99" if probability > 0.99 else f"{probability:.2f}"
