"""The parts of a document, from which each format is rendered. All text is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from woundgauge_verification.results import Verdict

# Text and background. The words carry the verdict too, for a print without colour.
VERDICT_COLOURS = {
    Verdict.PASS: ("#0b5323", "#d9f2e0"),
    Verdict.FAIL: ("#8a1010", "#fcdcdc"),
    Verdict.INSUFFICIENT: ("#654400", "#fdf0c8"),
    Verdict.NOT_RUN: ("#333333", "#e6e6e6"),
}


@dataclass(frozen=True)
class Link:
    text: str
    anchor: str


Cell = str | Link | Verdict


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    anchor: str = ""


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "caption", "steps"] = "plain"


@dataclass(frozen=True)
class Banner:
    text: str
    verdict: Verdict


@dataclass(frozen=True)
class Grid:
    columns: Sequence[str]  # empty for a list of facts
    rows: Sequence[Sequence[Cell]]
    widths: Sequence[float] = ()  # relative


@dataclass(frozen=True)
class Pictures:
    items: Sequence[tuple[str, bytes]]  # caption and file
    kind: Literal["jpeg", "png"]
    per_row: int


Block = Heading | Text | Banner | Grid | Pictures


@dataclass(frozen=True)
class Document:
    title: str
    footer: str
    first_page: Sequence[Block]
    rest: Sequence[Block]
