"""The printable sheet of markers."""

import io

import numpy as np
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from woundgauge.geometry.marker import marker_pattern

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_MARGIN_MM, _HEADING_MM, _CHECK_MM = 15, 40, 100


def marker_sheet(side_mm: float, paper: str) -> bytes:
    """A PDF of markers to cut out, with a line by which to check the printer's scale."""
    width, height = PAPERS_MM[paper]
    file = io.BytesIO()
    page = Canvas(file, (width * mm, height * mm))
    page.setTitle(f"woundgauge markers, {side_mm:g} mm")
    page.setViewerPreference("PrintScaling", "None")
    page.scale(mm, mm)
    page.setLineWidth(0.2)
    top = height - _MARGIN_MM
    page.setFont("Helvetica", 3.5)
    for row, line in enumerate(
        (
            f"Each black square is {side_mm:g} mm wide. Print at 100% on matt paper.",
            "Cut along the grey lines. Lay one flat beside the wound and level with it. Use once.",
            f"The line below must measure {_CHECK_MM} mm. If not, print again without scaling.",
        )
    ):
        page.drawString(_MARGIN_MM, top - 4 - 6 * row, line)
    page.grid([_MARGIN_MM + tick for tick in range(0, _CHECK_MM + 1, 10)], [top - 25, top - 23])
    cell = side_mm / 6
    tile = side_mm + 2 * max(cell, 5)
    columns = int((width - 2 * _MARGIN_MM) // tile)
    rows = int((height - 2 * _MARGIN_MM - _HEADING_MM) // tile)
    page.setStrokeGray(0.75)
    page.setFont("Helvetica", 2)
    for row, column in np.ndindex(rows, columns):
        left, bottom = _MARGIN_MM + column * tile, top - _HEADING_MM - (row + 1) * tile
        page.rect(left, bottom, tile, tile)
        page.drawCentredString(left + tile / 2, bottom + 0.7, f"{side_mm:g} mm")
        black = page.beginPath()  # one path, so that no seam shows between cells
        for down, across in np.argwhere(marker_pattern(0) == 0):
            x, y = left + tile / 2 + (across - 4) * cell, bottom + tile / 2 + (3 - down) * cell
            black.rect(x, y, cell, cell)
        page.drawPath(black, stroke=0, fill=1, fillMode=1)
    page.save()
    return file.getvalue()
