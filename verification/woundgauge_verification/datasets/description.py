"""What `dataset.toml` may say."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from woundgauge.surfaces import SURFACES, WOUND
from woundgauge_verification.files import Strict

FORMAT_VERSION = 1
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Kind = Literal["clinician", "person", "model"]


class SurfaceDefinition(Strict):
    values: list[int] = Field(default_factory=list)
    ignore: list[int] = Field(default_factory=list)
    labels: list[str] = Field(default_factory=list)
    colours: list[Colour] = Field(default_factory=list)
    ignore_colours: list[Colour] = Field(default_factory=list)
    compare_with: list[str] = Field(default_factory=list)  # the device's surfaces, joined

    @model_validator(mode="after")
    def _is_marked_somehow(self) -> Self:
        if not (self.values or self.labels or self.colours):
            raise ValueError("give the values, labels or colours that mark this surface")
        return self


class Description(Strict):
    format_version: int = FORMAT_VERSION
    title: str
    source: str = ""
    citation: str = ""
    licence: str = ""
    labelled_by: str = ""
    kind: Kind = "person"  # of a label that does not say so itself
    condition: str = ""  # such as "psoriasis", for requirements that name one
    annotations: str | None = None  # a glob, with one match for each annotator
    label_attribute: str | None = None  # which of VIA's region attributes is the label
    ignore_labels: list[str] = Field(default_factory=list)  # for every surface but the wound
    unused_labels: list[str] = Field(default_factory=list)
    unused_values: list[int] = Field(default_factory=list)
    background_colours: list[Colour] = Field(default_factory=lambda: ["#000000"])
    outline_supplied: bool | None = None
    surfaces: dict[str, SurfaceDefinition] = Field(default_factory=dict)
    classes: dict[str, list[str]] = Field(default_factory=dict)

    @field_validator("format_version")
    @classmethod
    def _is_not_from_the_future(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"this release reads up to {FORMAT_VERSION}; upgrade woundgauge")
        return version

    @property
    def needs_outline(self) -> bool:
        """By default, for cut-outs: tissues whose background is never scored."""
        if self.outline_supplied is not None:
            return self.outline_supplied
        surfaces = self.surfaces
        cut_out = all(name != WOUND and 0 in each.ignore for name, each in surfaces.items())
        return cut_out and any(name in SURFACES for name in surfaces)  # signs need no wound
