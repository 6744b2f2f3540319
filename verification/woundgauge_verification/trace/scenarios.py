"""The tag that ties a Gherkin scenario to one wording of one requirement."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_bdd.exceptions import GherkinParseError
from pytest_bdd.parser import FeatureParser

from woundgauge_verification.files import FileError, reading
from woundgauge_verification.trace.items import Requirement

_TAG = r"(REQ-[A-Z0-9-]+)(?:\.(\w*))?"


@dataclass(frozen=True)
class Scenario:
    path: Path
    name: str
    links: dict[str, str]  # requirement, and its fingerprint when the scenario was matched to it


def links_in(tags: Iterable[str]) -> dict[str, str]:
    return {m[1]: m[2] or "" for tag in sorted(tags) if (m := re.fullmatch(_TAG, tag))}


def read_scenarios(path: Path) -> list[Scenario]:
    with reading(path):
        try:
            feature = FeatureParser(str(path.parent), path.name).parse()
        except GherkinParseError as error:
            raise FileError(path, str(error)) from error
        names = re.findall(r"(?m)^\s*Scenario[ \w]*:(.*)$", path.read_text("utf-8"))
    if len(names) > len(feature.scenarios):  # pytest-bdd would run only the last
        raise FileError(path, "two scenarios have the same name")
    return [Scenario(path, s.name, links_in(s.tags)) for s in feature.scenarios.values()]


def stamp(path: Path, requirements: Mapping[str, Requirement]) -> list[str]:
    """Write today's fingerprints into a feature file's tags. Gives the requirements restamped."""
    changed = []

    def current(tag: re.Match[str]) -> str:
        if tag[1] not in requirements:
            raise FileError(path, f"there is no requirement {tag[1]}")
        if tag[2] != (fingerprint := requirements[tag[1]].fingerprint):
            changed.append(tag[1])
        return f"@{tag[1]}.{fingerprint}"

    path.write_text(re.sub(f"@{_TAG}", current, path.read_text("utf-8")), "utf-8")
    return changed
