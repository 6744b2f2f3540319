"""Reads a file of edits, and paints them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import cv2
import numpy as np

from woundgauge.arrays import Mask, Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.surfaces import WOUND
from woundgauge_lab.workbench.classes import NONE, LabelClass, bed_values
from woundgauge_lab.workbench.crops import resample

STARTS = ("blank", "published", "saved")


@dataclass(frozen=True)
class Edit:
    line: int
    words: list[str]


@dataclass
class CaseEdits:
    source: str
    start: str
    note: str = ""
    edits: list[Edit] = field(default_factory=list)


def _refusal(message: str) -> InvalidInputError:
    return InvalidInputError("BAD_EDIT", message)


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        raise _refusal(f"line {number}: {error}") from error


def parse_edits(text: str) -> list[CaseEdits]:
    cases: list[CaseEdits] = []
    for number, line in enumerate(text.splitlines(), 1):
        with _on_line(number):
            match line.partition("#")[0].split():
                case [] | ["format_version", "1"]:
                    pass
                case ["case", *name, start] if start in STARTS and "/" in "".join(name):
                    cases.append(CaseEdits(" ".join(name), start))
                case words if words[0] == "case" or not cases:
                    raise _refusal(f"expected `case DATASET/ID {'|'.join(STARTS)}`")
                case ["note", *_]:
                    cases[-1].note = line.strip().removeprefix("note").strip()
                case words:
                    cases[-1].edits.append(Edit(number, words))
    if not cases:
        raise _refusal("the file has no `case` line")
    return cases


class Painter:
    """Paints edits, given in the rendered crop's coordinates, into that part of a mask."""

    def __init__(self, values: Pixels, regions: Pixels, classes: Sequence[LabelClass]) -> None:
        self._values = values
        self._regions = regions
        self._classes = {each.name: each for each in classes}
        self._bed_values = bed_values(classes)
        self._has_outline = bool(self._bed.any())

    @property
    def _bed(self) -> Mask:
        return np.isin(self._values, self._bed_values)

    def apply(self, edit: Edit) -> bool:
        """Says whether the edit changed anything."""
        before = self._values.copy()
        with _on_line(edit.line):
            match edit.words:
                case ["fill", name]:
                    unstated = self._values == self._class(WOUND).value
                    self._values[unstated] = self._class(name).value
                case [name, *shape]:
                    self._paint(name, resample(self._shape(shape), self._values.shape))
        return not np.array_equal(before, self._values)

    def _class(self, name: str) -> LabelClass:
        if name not in self._classes:
            raise _refusal(f"no class {name!r}; there are {', '.join(self._classes)} and none")
        return self._classes[name]

    def _paint(self, word: str, where: Mask) -> None:
        name = word.removesuffix("!")
        if name == "none":
            self._values[where] = NONE
        elif name == "undetermined":
            self._values[where & self._bed] = self._class(WOUND).value
        elif word == WOUND:
            self._values[where & ~self._bed] = self._class(WOUND).value
            self._has_outline = True
        else:
            chosen = self._class(name)
            if self._has_outline and word == name and chosen.place != "anywhere":
                where = where & (self._bed if chosen.place == "bed" else ~self._bed)
            self._values[where] = chosen.value

    def _shape(self, words: list[str]) -> Mask:
        drawn = np.zeros(self._regions.shape, np.uint8)
        match words:
            case []:
                raise _refusal("expected region numbers, points, `brush`, `rim` or `all`")
            case ["all"]:
                drawn[:] = 1
            case ["rim", width, *within] if width.isdecimal():
                outside = ~resample(self._bed, drawn.shape)
                distance = cv2.distanceTransform(outside.astype(np.uint8), cv2.DIST_L2, 5)
                return outside & (distance <= int(width)) & self._shape(within or ["all"])
            case ["brush", width, *points] if width.isdecimal() and 0 < int(width) < 1000:
                path = self._points(points, least=1)
                cv2.polylines(drawn, [np.vstack([path, path[-1:]])], False, 1, int(width))
            case _ if any("," in word for word in words):
                cv2.fillPoly(drawn, [self._points(words, least=3)], 1)
            case _:
                return np.isin(self._regions, [n for word in words for n in self._numbers(word)])
        return drawn > 0

    def _points(self, words: list[str], least: int) -> Pixels:
        height, width = self._regions.shape
        points = []
        for word in words:
            if not re.fullmatch(r"-?\d+,-?\d+", word):
                raise _refusal(f"{word!r} is not a point x,y; a line has regions or points")
            x, y = map(int, word.split(","))
            if not (-100 <= x <= width + 100 and -100 <= y <= height + 100):
                raise _refusal(f"{word} is far outside the {width} x {height} crop")
            points.append((x, y))
        if len(points) < least:
            raise _refusal(f"expected at least {least} points")
        return np.array(points, np.int32)

    def _numbers(self, word: str) -> range:
        found = re.fullmatch(r"(\d+)(?:-(\d+))?", word)
        highest = self._regions.max()
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= highest:
            raise _refusal(f"{word!r} is not a region, or a range of regions, from 1 to {highest}")
        return range(int(found[1]), int(found[2] or found[1]) + 1)
