"""What a run found: the model of `report.json`."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from woundgauge_verification.files import reading
from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.trace.items import Anomaly, Hazard, Requirement


class Verdict(StrEnum):
    """Worst first."""

    FAIL = "FAIL"
    NOT_RUN = "NOT RUN"
    INSUFFICIENT = "INSUFFICIENT EVIDENCE"
    PASS = "PASS"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index, default=Verdict.NOT_RUN)


class Figure(BaseModel):
    """A measurement. One that has no limit is for information."""

    title: str
    estimate: Estimate
    limit_name: str | None = None
    limit: str | None = None
    meets: bool | None = None
    verdict: Verdict | None = None
    shortfall: str = ""  # why the evidence is insufficient
    beside: str = ""  # what page one calls it, if it stands there beside the figure before it


class Check(BaseModel):
    expected: str
    held: bool


class Table(BaseModel):
    title: str
    columns: list[str]
    rows: list[list[str | int | float | Estimate | None]]


class Series(BaseModel):
    name: str
    x: list[float]
    y: list[float]
    style: Literal["line", "dots", "dashed"] = "line"


class Plot(BaseModel):
    title: str
    x_label: str
    y_label: str
    series: list[Series]


class Picture(BaseModel):
    """Made from a patient's photo, so it is kept out of the JSON."""

    caption: str
    jpeg: bytes = Field(default=b"", exclude=True)


class ScenarioResult(BaseModel):
    name: str
    protocol: str
    steps: list[str]
    verdict: Verdict = Verdict.NOT_RUN
    reason: str = ""  # why it stopped early
    figures: list[Figure] = []
    checks: list[Check] = []
    notes: list[str] = []
    tables: list[Table] = []
    plots: list[Plot] = []
    pictures: list[Picture] = []
    cases: Table | None = None  # each photo's own figures, in the JSON only


class RequirementResult(BaseModel):
    requirement: Requirement
    selected: bool
    verdict: Verdict
    faults: list[str]
    anomalies: list[str]
    scenarios: list[ScenarioResult]


class Device(BaseModel):
    software_version: str
    bundle_digest: str
    backend: str
    reached: str
    intended_use: str
    verified: list[str]
    investigational: list[str]


class DatasetUsed(BaseModel):
    name: str
    title: str
    citation: str
    licence: str
    labelled_by: str
    cases: int
    groups: int
    in_training: bool  # the bundle was trained on another split of it
    digest: str


class Package(BaseModel):
    name: str
    version: str
    maker: str
    licence: str


class Run(BaseModel):
    date: str
    run_by: str
    split: str
    consensus: str
    selection: str  # "claims", "all", or the patterns given
    hardware: str
    software: str
    tools: str
    code_digest: str
    data_digest: str
    criteria_digest: str


class Report(BaseModel):
    format_version: Literal[1] = 1
    passed: bool
    run: Run
    device: Device
    trace_faults: list[str]
    requirements: list[RequirementResult]
    hazards: list[Hazard]
    anomalies: list[Anomaly]
    datasets: list[DatasetUsed]
    soup: list[Package]

    @classmethod
    def read(cls, path: Path) -> "Report":
        """`path` is a `report.json`, or its folder."""
        path = path / "report.json" if path.is_dir() else path
        with reading(path):
            return cls.model_validate_json(path.read_bytes())

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {result.requirement.id: result.verdict for result in self.requirements}

    @property
    def supported_claims(self) -> list[str]:
        """The findings of the device whose every criterion passed."""
        return [
            name
            for name in self.device.verified + self.device.investigational
            if worst(r.verdict for r in self.requirements if r.requirement.claim == name)
            is Verdict.PASS
        ]
