"""The classes that a pixel can be given, and the surfaces that they make."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from woundgauge.surfaces import BED_TISSUES, COLOURS, PERIWOUND, WOUND

NONE = 0
UNSURE = 255

Place = Literal["bed", "around", "anywhere"]


class LabelClass(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
    value: Annotated[int, Field(ge=1, le=255)]
    colour: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
    place: Place = "anywhere"


def _default(name: str, value: int) -> LabelClass:
    place: Place = "around" if name in PERIWOUND else "bed"
    return LabelClass(name=name, value=value, colour=f"#{bytes(COLOURS[name]).hex()}", place=place)


UNSURE_CLASS = LabelClass(name="unsure", value=UNSURE, colour="#8c8c8c")
DEFAULT_CLASSES = (
    *(_default(name, value) for value, name in enumerate((WOUND, *BED_TISSUES, *PERIWOUND), 1)),
    UNSURE_CLASS,
)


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
