"""The options that give a photo's scale."""

from typing import Any

import click

from woundgauge.cli.options import Command

_CAMERA = ("distance_mm", "focal_length_mm", "sensor_width_mm", "equivalent_focal_length_mm")
_OPTIONS = (
    click.option("--marker-mm", type=float, help="The side of an ArUco marker's black square."),
    click.option(
        "--ruler", type=float, nargs=5, metavar="X1 Y1 X2 Y2 MM", help="Two pixels, MM apart."
    ),
    click.option("--mm-per-pixel", type=float, help="The size of a pixel at the wound."),
    click.option("--distance-mm", type=float, help="From the camera to the wound."),
    click.option("--focal-length-mm", type=float, help="With a distance; default from EXIF."),
    click.option("--sensor-width-mm", type=float, help="With a distance: the sensor's long side."),
    click.option(
        "--equivalent-focal-length-mm",
        type=float,
        help="With a distance: 35 mm-equivalent; default from EXIF.",
    ),
)


def scale_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def scale_hints(options: dict[str, Any]) -> dict[str, Any]:
    """The fields of a `ScaleHints` message."""
    hints = {"marker_side_mm": options["marker_mm"], "mm_per_pixel": options["mm_per_pixel"]}
    if options["ruler"]:
        x1, y1, x2, y2, mm = options["ruler"]
        hints["ruler"] = {"start": {"x": x1, "y": y1}, "end": {"x": x2, "y": y2}, "length_mm": mm}
    if any(options[name] is not None for name in _CAMERA):
        hints["camera"] = {name: options[name] for name in _CAMERA}
    return hints
