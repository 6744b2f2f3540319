"""Loads the trace, and follows its links both ways."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from woundgauge_verification.files import FileError, read_toml
from woundgauge_verification.packaged import packaged
from woundgauge_verification.trace.items import Anomaly, Hazard, Requirement, TraceFile
from woundgauge_verification.trace.scenarios import Scenario, read_scenarios

Item = TypeVar("Item", Hazard, Requirement, Anomaly)


def trace_folders(extra: Sequence[Path] = ()) -> list[Path]:
    return [packaged("requirements_trace"), *extra]


@dataclass(frozen=True)
class Trace:
    hazards: dict[str, Hazard]
    requirements: dict[str, Requirement]
    anomalies: dict[str, Anomaly]
    scenarios: list[Scenario]

    @classmethod
    def load(cls, folders: Sequence[Path]) -> "Trace":
        trace = cls({}, {}, {}, [])
        for folder in folders:
            paths = sorted(folder.glob("*.toml"))
            if not paths:
                raise FileError(folder, "there is no .toml file of requirements here")
            for path in paths:
                file = read_toml(path, TraceFile)
                _add(trace.hazards, file.hazard, path)
                _add(trace.requirements, file.requirement, path)
                _add(trace.anomalies, file.anomaly, path)
            for path in sorted(folder.glob("protocols/*.feature")):
                trace.scenarios.extend(read_scenarios(path))
        return trace

    @property
    def features(self) -> list[Path]:
        return list(dict.fromkeys(scenario.path for scenario in self.scenarios))

    @property
    def digest(self) -> str:
        """Of the criteria: the requirements and the protocols."""
        texts = [f"{r.id}.{r.fingerprint}" for r in self.requirements.values()]
        texts += [path.read_text("utf-8") for path in self.features]
        return hashlib.sha256("\n".join(texts).encode()).hexdigest()

    def anomalies_of(self, requirement_id: str) -> list[str]:
        return [a.id for a in self.anomalies.values() if requirement_id in a.requirements]

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each broken link, with the id or file at which it breaks."""
        controlled = {hazard for r in self.requirements.values() for hazard in r.controls}
        for hazard in self.hazards:
            if hazard not in controlled:
                yield hazard, "no requirement controls this hazard"
        for requirement in self.requirements.values():
            yield from ((requirement.id, fault) for fault in self._faults_of(requirement))
        for scenario in self.scenarios:
            if len(scenario.links) != 1 or not scenario.links.keys() <= self.requirements.keys():
                yield (
                    scenario.path.name,
                    f'"{scenario.name}" needs the tag of one known requirement',
                )
        for anomaly in self.anomalies.values():
            if not anomaly.requirements or set(anomaly.requirements) - self.requirements.keys():
                yield anomaly.id, "it must name known requirements"

    def _faults_of(self, requirement: Requirement) -> Iterator[str]:
        if not requirement.controls:
            yield "it controls no hazard"
        yield from (
            f"there is no hazard {h}" for h in requirement.controls if h not in self.hazards
        )
        scenarios = [scenario for scenario in self.scenarios if requirement.id in scenario.links]
        if bool(scenarios) == bool(requirement.not_run):
            yield "it has a scenario, and says not_run" if scenarios else "no scenario tests it"
        for scenario in scenarios:
            if scenario.links[requirement.id] != requirement.fingerprint:
                yield (
                    f'it has changed since "{scenario.name}" was matched to it; check that '
                    f"scenario, then run `woundgauge report stamp` on {scenario.path.name}"
                )


def _add(known: dict[str, Item], items: list[Item], path: Path) -> None:
    for item in items:
        if known.setdefault(item.id, item) is not item:
            raise FileError(path, f"the id {item.id} is used twice")
