"""What a caller may say of a wound's visits. None is an answer that was not given."""

import math
from itertools import combinations
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    PositiveInt,
    model_validator,
)

from woundgauge.errors import InvalidInputError
from woundgauge.healing.moment import Moment

MAX_VISITS = 200
CHARTED_TISSUES = ("granulation", "slough", "necrosis")
_PAIRS = (("head_to_toe_cm", "side_to_side_cm"), ("length_cm", "width_cm"))
_SLACK = 1.25  # hand measurements are rounded, and the skin is curved


def _within(low: float, high: float, unit: str) -> AfterValidator:
    def check(value: float) -> float:
        if not low <= value <= high:
            raise ValueError(f"give {unit}, from {low:,} to {high:,}")
        return value

    return AfterValidator(check)


def _measurable(size: float) -> float:
    if 0 < size < 1e-4:
        raise ValueError("it is too small to have been measured")
    return size


Aetiology = Literal["pressure", "diabetic_foot", "venous", "arterial", "other"]
Site = Literal["heel", "foot", "leg", "trunk", "other"]
Percent = Annotated[float, _within(0, 100, "a percentage")]
_Measured = Annotated[float, AfterValidator(_measurable)]
Extent = Annotated[_Measured, _within(0, 100, "centimetres")]


class Given(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Clinical(Given):
    temperature_celsius: Annotated[float, _within(25, 45, "degrees Celsius")] | None = None
    white_cells_per_mm3: (
        Annotated[float, _within(100, 1_000_000, "cells per mm³, not thousands of them")] | None
    ) = None
    exudate: Literal["none", "light", "moderate", "heavy"] | None = None
    pus: bool | None = None
    odour: bool | None = None
    spreading_redness: bool | None = None
    fluctuance: bool | None = None
    perfusion: Literal["adequate", "poor"] | None = None
    dry_stable_eschar: bool | None = None
    head_direction_degrees: Annotated[float, _within(-360, 360, "degrees")] | None = None


class Findings(Given):
    closed: bool | None = None
    outline_confirmed: bool = False
    granulation_seen: bool | None = None
    slough_seen: bool | None = None
    necrosis_seen: bool | None = None
    bone_seen: bool | None = None
    epithelial_seen: bool | None = None
    granulation_percent: Percent | None = None
    slough_percent: Percent | None = None
    necrosis_percent: Percent | None = None

    def percent(self, tissue: str) -> float | None:
        return getattr(self, f"{tissue}_percent", None)

    def seen(self, tissue: str) -> bool | None:
        percent = self.percent(tissue)
        return getattr(self, f"{tissue}_seen", None) if percent is None else percent > 0

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for tissue in CHARTED_TISSUES:
            if getattr(self, f"{tissue}_seen") not in (None, self.seen(tissue)):
                raise ValueError(f"{tissue}_seen and {tissue}_percent contradict each other")
        if sum(self.percent(tissue) or 0 for tissue in CHARTED_TISSUES) > 100.5:
            raise ValueError("the shares of the bed add up to more than 100")
        if self.closed and any(map(self.seen, (*CHARTED_TISSUES, "bone"))):
            raise ValueError("closed contradicts a tissue seen in the bed")
        return self


class ByHand(Given):
    area_cm2: Annotated[_Measured, _within(0, 5000, "square centimetres")] | None = None
    perimeter_cm: Annotated[_Measured, _within(0, 1000, "centimetres")] | None = None
    head_to_toe_cm: Extent | None = None
    side_to_side_cm: Extent | None = None
    length_cm: Extent | None = None
    width_cm: Extent | None = None
    error_percent: Annotated[float, _within(1, 100, "a percentage")] | None = None

    @property
    def sizes(self) -> list[float]:
        return list(self.model_dump(exclude={"error_percent"}, exclude_none=True).values())

    @model_validator(mode="after")
    def _is_a_size(self) -> Self:
        if any(self.sizes) != all(self.sizes) and self.sizes:
            raise ValueError("one size is 0 and another is not")
        for first, second in _PAIRS:
            along, across = getattr(self, first), getattr(self, second)
            if (along is None) != (across is None):
                raise ValueError(f"{first} and {second} go together")
            if along and (self.area_cm2 or 0) > _SLACK * along * across:
                raise ValueError(f"area_cm2 is larger than {first} times {second}")
        if self.area_cm2 is None and self.head_to_toe_cm is None and self.length_cm is None:
            raise ValueError("give area_cm2 or a pair of extents")
        circle = math.sqrt(4 * math.pi * (self.area_cm2 or 0))
        if self.perimeter_cm and _SLACK * self.perimeter_cm < circle:
            raise ValueError("perimeter_cm is too short to enclose area_cm2")
        return self


class Visit(Given):
    time: Annotated[Moment, PlainValidator(Moment.parse)]
    wound_number: PositiveInt | None = None
    by_hand: ByHand | None = None
    clinical: Clinical = Clinical()
    findings: Findings = Findings()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.findings.closed and self.by_hand and any(self.by_hand.sizes):
            raise ValueError("findings.closed contradicts the size in by_hand")
        no_necrosis = self.findings.closed or self.findings.seen("necrosis") is False
        if self.clinical.dry_stable_eschar and no_necrosis:
            raise ValueError("clinical.dry_stable_eschar contradicts the findings")
        return self


class Course(Given):
    visits: list[Visit] = Field(min_length=1, max_length=MAX_VISITS)
    aetiology: Aetiology | None = None
    site: Site | None = None

    @model_validator(mode="after")
    def _has_an_order(self) -> Self:
        for (first, a), (second, b) in combinations(enumerate(self.visits), 2):
            if a.time.clashes_with(b.time):
                field = f"visits.{second}.time"
                raise InvalidInputError(
                    "VISITS_AT_ONE_INSTANT",
                    f"{field}: it cannot be told apart from visits.{first}.time. "
                    "Two visits on one day each need their time of day.",
                    field=field,
                )
        return self
