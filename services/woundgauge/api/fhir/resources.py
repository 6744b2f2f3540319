"""FHIR's resources and data types, as plain dicts."""

import json
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]
OWN_CODES = "urn:woundgauge:code"
_EVIDENCE_CODES = "urn:woundgauge:evidence"
_CONFIRM = "Investigational: a clinician must confirm this finding."
_NOT_CLEARED = "Not a cleared medical device."


def loinc(code: str, text: str) -> Json:
    return _concept("http://loinc.org", code, text)


def snomed(code: str, text: str) -> Json:
    return _concept("http://snomed.info/sct", code, text)


def own(code: str, text: str = "") -> Json:
    """For what has no standard code that we could check."""
    code = "-".join(code.replace("_", " ").split())
    return _concept(OWN_CODES, code, text or code.replace("-", " ").capitalize())


def quantity(value: float, unit: str, at_least: bool = False) -> Json:
    amount = {"value": float(f"{value:.4g}"), "comparator": ">=" if at_least else None}
    return amount | {"unit": unit, "system": "http://unitsofmeasure.org", "code": unit}


def _concept(system: str, code: str, text: str) -> Json:
    return {"coding": [{"system": system, "code": code}], "text": text}


@dataclass
class Bundle:
    """Each method adds a resource, and gives a reference to it."""

    subject: str
    time: str = ""  # of the observations that are added next
    device: Json | None = None  # that made them
    _devices: dict[tuple[str, str], Json] = field(default_factory=dict)
    _entries: list[Json] = field(default_factory=list)

    def use_device(self, software_version: str, bundle_digest: str) -> None:
        key = software_version, bundle_digest
        if key not in self._devices:
            versions = zip(("software", "model bundle"), key, strict=True)
            self._devices[key] = self._add(
                "Device",
                deviceName=[{"name": "woundgauge", "type": "model-name"}],
                version=[{"type": {"text": of}, "value": value} for of, value in versions if value],
                note=[{"text": _NOT_CLEARED}],
            )
        self.device = self._devices[key]

    def observe(self, code: Json, *notes: str, evidence: str = "", **fields: Any) -> Json:
        notes += (_CONFIRM,) * (evidence == "investigational")
        return self._add(
            "Observation",
            meta={"tag": [{"system": _EVIDENCE_CODES, "code": evidence}]} if evidence else None,
            **self._preliminary(code),
            device=None if evidence == "caller_supplied" else self.device,
            note=[{"text": note} for note in notes],
            **fields,
        )

    def report(self, code: Json, results: list[Json], *conclusions: str, **fields: Any) -> str:
        """The finished bundle, with the report first."""
        self._add(
            "DiagnosticReport",
            **self._preliminary(code),
            result=results,
            conclusion=" ".join(filter(None, (*conclusions, _NOT_CLEARED))),
            **fields,
        )
        bundle = {
            "resourceType": "Bundle",
            "type": "collection",
            "timestamp": datetime.now(UTC).isoformat(timespec="seconds"),
            "entry": [self._entries[-1], *self._entries[:-1]],
        }
        return json.dumps(_pruned(bundle), allow_nan=False)

    def _preliminary(self, code: Json) -> Json:
        return {
            "status": "preliminary",
            "code": code,
            "subject": {"reference": self.subject},
            "effectiveDateTime": self.time,
        }

    def _add(self, kind: str, **fields: Any) -> Json:
        name = uuid.uuid4()
        resource = {"resourceType": kind, "id": str(name), **fields}
        self._entries.append({"fullUrl": name.urn, "resource": resource})
        return {"reference": name.urn}


def _pruned(value: Any) -> Any:
    """FHIR allows no null, and no empty text, list or object."""
    empty: tuple[Any, ...] = (None, "", [], {})
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _pruned(item)) not in empty}
    if isinstance(value, list):
        return [kept for item in value if (kept := _pruned(item)) not in empty]
    return value
