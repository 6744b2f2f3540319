"""What a file in `requirements_trace/` may say."""

import hashlib
import json
import operator
from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from woundgauge_verification.files import Strict

_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}

Text = Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]
Limit = Annotated[str, Field(pattern=r"^[<>]=? -?\d+(\.\d+)?$")]


def meets(value: float, limit: Limit) -> bool:
    sign, number = limit.split()
    return bool(_COMPARISONS[sign](value, float(number)))


class Hazard(Strict):
    id: Annotated[str, Field(pattern=r"^HAZ-[A-Z0-9-]+$")]
    harm: Text
    software_item: Text
    cause: Text
    control: Text


class Requirement(Strict):
    id: Annotated[str, Field(pattern=r"^REQ-[A-Z0-9-]+$")]
    title: Text
    text: Text
    controls: list[str]  # hazards
    # essential: always decides a run. claim: decides whether `claim` is verified. target: neither.
    role: Literal["essential", "claim", "target"] = "essential"
    claim: str | None = None
    limits: dict[str, Limit] = Field(default_factory=dict)
    not_run: Text | None = None  # why the public API cannot show it
    shown_by: list[str] = Field(default_factory=list)  # the project's tests that show it instead

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.role == "claim") != bool(self.claim):
            raise ValueError('role = "claim" and claim = "NAME" go together')
        if self.not_run and self.role != "target":
            raise ValueError('a requirement that is never run has role = "target"')
        return self

    def is_needed_for(self, claims: Collection[str]) -> bool:
        return self.role == "essential" or self.claim in claims

    @property
    def fingerprint(self) -> str:
        """Changes whenever what is asked changes."""
        asked = json.dumps([self.text, self.role, self.claim, self.limits], sort_keys=True)
        return hashlib.sha256(asked.encode()).hexdigest()[:6]


class Anomaly(Strict):
    id: Annotated[str, Field(pattern=r"^ANO-[A-Z0-9-]+$")]
    requirements: list[str]
    text: Text


class TraceFile(Strict):
    format_version: Literal[1]
    hazard: list[Hazard] = Field(default_factory=list)
    requirement: list[Requirement] = Field(default_factory=list)
    anomaly: list[Anomaly] = Field(default_factory=list)
