"""The pictures that a scripted labeller looks at."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from woundgauge.arrays import Mask, Pixels
from woundgauge.surfaces import COLOURS, WOUND
from woundgauge_lab.workbench.classes import LabelClass
from woundgauge_lab.workbench.crops import fit, mark

_GUTTER = 30
_PAPER = (24, 24, 24)
_TICK = 50


def contact_sheet(tiles: Sequence[tuple[str, Pixels]], columns: int, side: int) -> Image.Image:
    caption = 20
    rows = -(-len(tiles) // columns)
    width = min(columns, len(tiles)) * (side + 4)
    sheet = Image.new("RGB", (width, rows * (side + caption)), _PAPER)
    draw = ImageDraw.Draw(sheet)
    for index, (name, pixels) in enumerate(tiles):
        x, y = index % columns * (side + 4), index // columns * (side + caption)
        draw.text((x + 2, y + 2), name, font=ImageFont.load_default(15))
        sheet.paste(Image.fromarray(fit(pixels, side)), (x, y + caption))
    return sheet


def regions_picture(title: str, crop: Pixels, regions: Pixels, wound: Mask | None) -> Image.Image:
    """The clean crop beside its numbered regions and, if given, the published outline."""
    marked = crop.copy()
    edges = np.zeros(regions.shape, bool)
    edges[1:] |= regions[1:] != regions[:-1]
    edges[:, 1:] |= regions[:, 1:] != regions[:, :-1]
    mark(marked, edges, (255, 255, 255), 0.6)
    if wound is not None:
        mark(marked, wound, COLOURS[WOUND], 0, edge=2)
    picture = Image.fromarray(marked)
    draw = ImageDraw.Draw(picture)
    font = ImageFont.load_default(15)
    depth = cv2.distanceTransform(np.pad(~edges, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    for number in np.unique(regions):
        y, x = divmod(int(np.argmax(depth * (regions == number))), regions.shape[1])
        draw.text((x, y), str(number), "white", font, "mm", stroke_width=2, stroke_fill="black")
    legend = [("published wound", COLOURS[WOUND])] if wound is not None else []
    return _side_by_side(title, crop, np.asarray(picture), legend)


def check_picture(
    title: str, crop: Pixels, values: Pixels, classes: Sequence[LabelClass]
) -> Image.Image:
    """The clean crop beside its label. `values` covers the same part of the photo."""
    marked = crop.copy()
    legend = []
    for each in classes:
        present = values == each.value
        if present.any():
            colour = ImageColor.getrgb(each.colour)
            mark(marked, present, colour, 0.16, edge=1)
            name = "wound, tissue not stated" if each.name == WOUND else each.name
            legend.append((f"{name} {present.mean():.1%}", colour))
    return _side_by_side(title, crop, marked, legend)


def _side_by_side(
    title: str, left: Pixels, right: Pixels, legend: Sequence[tuple[str, tuple[int, ...]]]
) -> Image.Image:
    height, width = left.shape[:2]
    top = 2 * _GUTTER
    page = Image.new("RGB", (max(1100, 2 * (width + _GUTTER) + 12), top + height + 4), _PAPER)
    draw = ImageDraw.Draw(page)
    small, large = ImageFont.load_default(12), ImageFont.load_default(16)
    for origin, pixels in ((_GUTTER, left), (2 * _GUTTER + width, right)):
        page.paste(Image.fromarray(pixels), (origin, top))
        for x in range(0, width + 1, _TICK):
            draw.line((origin + x, top - 5, origin + x, top - 1), "white")
            draw.text((origin + x, top - 7), str(x), "white", small, "ms")
        for y in range(0, height + 1, _TICK):
            draw.line((origin - 5, top + y, origin - 1, top + y), "white")
            draw.text((origin - 7, top + y), str(y), "white", small, "rm")
    for x in range(2 * _TICK, width, 2 * _TICK):
        for y in range(2 * _TICK, height, 2 * _TICK):
            draw.circle((_GUTTER + x, top + y), 2, "white", "black")
    at = 6.0
    for text, colour in [(title, (255, 255, 255)), *legend]:
        if text != title:
            draw.rectangle((at, 9, at + 14, 23), colour)
            at += 18
        draw.text((at, 7), text, "white", large)
        at += draw.textlength(text, large) + 16
    return page
