"""The classes that a pixel can be given, and the surfaces that they make."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from woundgauge.surfaces import BED_TISSUES, COLOURS, PERIWOUND, WOUND
from woundgauge_verification.datasets.description import Colour
from woundgauge_verification.files import Strict, read_toml

NONE = 0
UNSURE = 255
_MOST_CLASSES = 18  # as many as the page has keys for

Place = Literal["bed", "around", "anywhere"]


class LabelClass(Strict):
    name: str
    value: Annotated[int, Field(ge=1, le=255)]
    colour: Colour
    place: Place = "anywhere"


def _default(name: str, value: int) -> LabelClass:
    place: Place = "around" if name in PERIWOUND else "bed"
    return LabelClass(name=name, value=value, colour=f"#{bytes(COLOURS[name]).hex()}", place=place)


UNSURE_CLASS = LabelClass(name="unsure", value=UNSURE, colour="#8c8c8c")
DEFAULT_CLASSES = (
    *(_default(name, value) for value, name in enumerate((WOUND, *BED_TISSUES, *PERIWOUND), 1)),
    UNSURE_CLASS,
)


class _ClassesFile(Strict):
    format_version: Literal[1] = 1
    classes: list[LabelClass]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if all(each.value != UNSURE for each in self.classes):
            self.classes.append(UNSURE_CLASS)
        for each in self.classes:
            if not re.fullmatch(r"[a-z][a-z0-9_]*", each.name):
                raise ValueError(f"write the name {each.name!r} with a to z, digits and _ only")
            if (each.name == UNSURE_CLASS.name) != (each.value == UNSURE):
                raise ValueError(f"the value {UNSURE} is for the class unsure, and no other")
            if each.name in ("none", "undetermined", "fill", "case", "note"):
                raise ValueError(f"the name {each.name} is reserved")
            if sum(each.name == c.name or each.value == c.value for c in self.classes) > 1:
                raise ValueError(f"another class has the name or the value of {each.name}")
            if "place" not in each.model_fields_set:
                each.place = next(
                    (c.place for c in DEFAULT_CLASSES if c.name == each.name), "anywhere"
                )
            if each.name == WOUND and each.place != "bed":
                raise ValueError('the place of wound is "bed"')
        if not 2 <= len(self.classes) <= _MOST_CLASSES + 1:
            raise ValueError(f"list from 1 to {_MOST_CLASSES} classes besides unsure")
        return self


def read_classes(path: Path) -> list[LabelClass]:
    return read_toml(path, _ClassesFile).classes


def bed_values(classes: Sequence[LabelClass]) -> list[int]:
    return [each.value for each in classes if each.place == "bed"]


def surface_tables(classes: Sequence[LabelClass]) -> dict[str, dict[str, list[int]]]:
    """The `[surfaces]` of dataset.toml. Bed whose tissue is not stated says nothing of tissues."""
    unstated = [each.value for each in classes if each.name == WOUND]
    tables = {}
    for each in classes:
        if each.name == WOUND:
            tables[WOUND] = {"values": bed_values(classes), "ignore": [UNSURE]}
        elif each.value != UNSURE:
            ignore = [*unstated, UNSURE] if each.place == "bed" else [UNSURE]
            tables[each.name] = {"values": [each.value], "ignore": ignore}
    return tables
