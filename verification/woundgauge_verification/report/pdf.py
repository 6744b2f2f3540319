"""The document on A4, with every verdict on its first page."""

import io
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import matplotlib
from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from woundgauge_verification.report import blocks
from woundgauge_verification.report.blocks import VERDICT_COLOURS, Block, Cell, Document
from woundgauge_verification.results import Verdict

# DejaVu comes with matplotlib, and has the signs and accents that the built-in fonts lack.
_PLAIN, _BOLD, _MONO = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"
_MARGIN = 30
_WIDTH, _HEIGHT = (side - 2 * _MARGIN - 12 for side in A4)
_CELL_LENGTH = 2500  # a row must fit on a page
_HEADING_SIZES = {1: 15, 2: 12, 3: 9, 4: 7.5}


def render_pdf(document: Document) -> bytes:
    for font in (_PLAIN, _BOLD, _MONO):
        path = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf")
        pdfmetrics.registerFont(TTFont(font, path))

    def footer(canvas: Any, template: Any) -> None:
        canvas.setFont(_PLAIN, 6.5)
        canvas.drawString(_MARGIN + 6, 18, f"{document.title}. {document.footer}")
        canvas.drawRightString(A4[0] - _MARGIN - 6, 18, f"Page {template.page}")

    first = _on_one_page([blocks.Heading(document.title, 1), *document.first_page])
    story = [first, platypus.PageBreak()]
    story += map(_flowable, document.rest)
    margins = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    file = io.BytesIO()
    template = platypus.SimpleDocTemplate(file, pagesize=A4, title=document.title, **margins)
    template.build(story, footer, footer)
    return file.getvalue()


def _on_one_page(content: list[Block]) -> Any:
    """Set on the least enlarged page that holds it all, and shrunk to A4."""
    for percent in range(100, 300, 3):
        width, height = _WIDTH * percent / 100, _HEIGHT * percent / 100
        parts = [_flowable(block, width) for block in content]
        gaps = sum(part.getSpaceBefore() + part.getSpaceAfter() for part in parts)
        if gaps + sum(part.wrap(width, height)[1] for part in parts) <= height:
            break
    return platypus.KeepInFrame(_WIDTH, _HEIGHT, parts, mode="shrink", fakeWidth=False)


@cache
def _style(font: str = _PLAIN, size: float = 6.5, **options: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=1.25 * size, **options)


def _markup(text: str) -> str:
    return escape(text).replace("\n", "<br/>")


def _flowable(block: Block, width: float = _WIDTH) -> Any:
    match block:
        case blocks.Heading(text, level, anchor):
            size = _HEADING_SIZES[level]
            style = _style(_BOLD, size, spaceBefore=size, spaceAfter=3, keepWithNext=True)
            return _Heading(f'<a name="{anchor}"/>' * bool(anchor) + _markup(text), style)
        case blocks.Text(text, "steps"):
            return platypus.Paragraph(_markup(text), _style(_MONO, leftIndent=8, spaceAfter=3))
        case blocks.Text(text, "caption"):
            return platypus.Paragraph(_markup(text), _style(_BOLD, spaceAfter=2, keepWithNext=True))
        case blocks.Text(text):
            return platypus.Paragraph(_markup(text), _style(size=7.5, spaceAfter=3))
        case blocks.Banner(text, verdict):
            ink, paper = VERDICT_COLOURS[verdict]
            options = {"borderPadding": 4, "spaceBefore": 6, "spaceAfter": 8}
            style = _style(_BOLD, 9.5, textColor=ink, backColor=paper, **options)
            return platypus.Paragraph(_markup(text), style)
        case blocks.Grid():
            return _table(block, width)
        case blocks.Pictures(items, _, per_row):
            side = _WIDTH / per_row - 12
            cells = [
                [platypus.Image(io.BytesIO(file), side, side, "proportional"), _cell(caption)]
                for caption, file in items
            ]
            cells += [[]] * (-len(cells) % per_row)
            rows = [cells[start : start + per_row] for start in range(0, len(cells), per_row)]
            return platypus.Table(
                rows, _WIDTH / per_row, style=[("VALIGN", (0, 0), (-1, -1), "TOP")]
            )


class _Heading(platypus.Paragraph):  # type: ignore[misc]
    """Lists the sections in the PDF's bookmarks."""

    def draw(self) -> None:
        super().draw()
        if self.style.fontSize == _HEADING_SIZES[2]:
            self.canv.bookmarkHorizontal(key := f"section {self.getPlainText()}", 0, self.height)
            self.canv.addOutlineEntry(self.getPlainText(), key)


def _cell(value: Cell, font: str = _PLAIN) -> Any:
    if isinstance(value, blocks.Link):
        link = f'<a href="#{value.anchor}" color="#0a4a9c">{_markup(value.text)}</a>'
        return platypus.Paragraph(link, _style())
    if isinstance(value, Verdict):
        return platypus.Paragraph(value, _style(_BOLD, 5.5, textColor=VERDICT_COLOURS[value][0]))
    return platypus.Paragraph(_markup(value[:_CELL_LENGTH]), _style(font))


def _table(grid: blocks.Grid, width: float) -> Any:
    head = [[_cell(column, _BOLD) for column in grid.columns]] if grid.columns else []
    whole = (0, 0), (-1, -1)
    style: list[tuple[Any, ...]] = [("GRID", *whole, 0.3, "#cfd4da"), ("VALIGN", *whole, "TOP")]
    style += [(f"{side}PADDING", *whole, 1.2) for side in ("TOP", "BOTTOM")]
    style += [(f"{side}PADDING", *whole, 2.5) for side in ("LEFT", "RIGHT")]
    style.append(("BACKGROUND", (0, 0), (-1, 0) if head else (0, -1), "#f2f4f7"))
    style += [
        ("BACKGROUND", (x, y), (x, y), VERDICT_COLOURS[value][1])
        for y, row in enumerate(grid.rows, len(head))
        for x, value in enumerate(row)
        if isinstance(value, Verdict)
    ]
    columns = zip(grid.columns, *grid.rows, strict=False)
    shares = grid.widths or [3 + min(40, max(len(str(cell)) for cell in c)) for c in columns]
    rows = head + [[_cell(value) for value in row] for row in grid.rows]
    widths = [width * share / sum(shares) for share in shares]
    return platypus.Table(rows, widths, style=style, repeatRows=len(head), spaceAfter=4)
