"""`woundgauge marker`."""

from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="markers.pdf")
@click.option(
    "--marker-mm", type=click.FloatRange(5, 120), default=20, help="The black square's side: 20."
)
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4")
def marker(file: Path, marker_mm: float, paper: str) -> None:
    """Write a PDF sheet of markers at true size to FILE."""
    from woundgauge.geometry.sheet import marker_sheet

    if file.suffix.lower() != ".pdf":
        raise click.UsageError("The sheet is a PDF: give FILE the suffix .pdf.")
    file.write_bytes(marker_sheet(marker_mm, paper))
    click.echo(f"Wrote {file}. Print it at 100%, and assess with --marker-mm {marker_mm:g}.")
