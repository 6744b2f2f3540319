"""`woundgauge demo`."""

from pathlib import Path
from typing import Any

import click

from woundgauge.cli.assess import save_pictures
from woundgauge.cli.batch import read_photo
from woundgauge.cli.options import FOLDER
from woundgauge.cli.output import printable
from woundgauge.cli.scale import scale_hints, scale_options
from woundgauge.cli.table import print_assessment
from woundgauge.client import Client
from woundgauge.process import running_server


@click.command()
@click.argument("photo", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", type=FOLDER, default="out", show_default=True, help="Where the overlay goes."
)
@scale_options
def demo(photo: Path | None, out: Path, **scale: Any) -> None:
    """Start a server, and assess PHOTO or a drawn phantom through gRPC."""
    out.mkdir(parents=True, exist_ok=True)
    hints = scale_hints(scale)
    if photo is None:
        from woundgauge.phantom import draw_phantom

        phantom = draw_phantom(tilt_degrees=20)
        photo, hints = out / "phantom.jpg", {"marker_side_mm": phantom.marker_side_mm}
        photo.write_bytes(phantom.jpeg)
        click.echo(
            f"This is a synthetic phantom, not a real wound: {phantom.area_cm2:.2f} cm², drawn "
            f"beside a {phantom.marker_side_mm:g} mm marker and seen at a tilt of 20°.\n"
            "For your own photo: make demo PHOTO=path\n"
        )
    with running_server() as server, Client(server.address) as client:
        response = client.quantify(read_photo(photo), scale=hints, include_overlay=True)
    print_assessment(printable(photo), response)
    save_pictures(response, photo.stem, masks=None, overlay=out)
    click.echo(f"  Overlay: {printable(out / photo.stem)}.overlay.jpg")
