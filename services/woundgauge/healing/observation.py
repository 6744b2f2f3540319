"""One visit as it is known: the device's measurements under the clinician's findings."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from woundgauge.healing.answers import Answer
from woundgauge.healing.visits import ByHand, Visit
from woundgauge.surfaces import BED_TISSUES, WOUND

Evidence = Literal["verified", "investigational", "caller_supplied"]
TISSUES = (*BED_TISSUES, "epithelial")
HAND_ERROR_PERCENT = 10.0  # assumed, not measured
_ANY_PERCENT = 1.0  # less of a tissue is the network's noise; any bone at all counts
_MOSTLY_PERCENT = 50


@dataclass(frozen=True)
class Size:
    evidence: Evidence
    error_percent: float
    area_cm2: float | None = None
    perimeter_cm: float | None = None
    length_cm: float | None = None
    width_cm: float | None = None
    head_to_toe_cm: float | None = None
    side_to_side_cm: float | None = None
    cut_off: bool = False


@dataclass(frozen=True)
class Tissue:
    name: str
    seen: bool | None = None
    evidence: Evidence | None = None
    share_percent: float | None = None
    share_evidence: Evidence | None = None


@dataclass(frozen=True)
class Reading:
    """What the device made of a photo, and of the wound in it that is followed."""

    bundle_digest: str
    scale_source: str | None
    wounds: int
    picked: bool = False
    cut_off: bool = False
    size: Size | None = None
    shares: dict[str, tuple[float, Evidence]] = field(default_factory=dict)
    bone_in_some_wound: bool = False  # where none was picked


@dataclass(frozen=True)
class Observation:
    index: int
    visit: Visit
    reading: Reading | None
    size: Size | None
    tissues: dict[str, Tissue]

    @classmethod
    def of(cls, index: int, visit: Visit, reading: Reading | None) -> "Observation":
        return cls(index, visit, reading, _size(visit, reading), _tissues(visit, reading))

    @property
    def closed(self) -> bool:
        return bool(self.visit.findings.closed)

    @property
    def is_open(self) -> bool:
        """Whether anyone says so. A photo without a wound shows neither open nor closed."""
        if self.visit.findings.closed is not None:
            return not self.closed
        if self.visit.by_hand:
            return any(self.visit.by_hand.sizes)
        found = self.reading is not None and self.reading.wounds > 0
        return found or any(self.tissues[name].seen for name in BED_TISSUES)

    @property
    def may_have_closed(self) -> bool:
        measured = self.reading or self.visit.by_hand
        return bool(measured) and not self.is_open and not self.closed

    @property
    def needs_a_pick(self) -> bool:
        unpicked = self.reading is not None and self.reading.wounds > 1 and not self.reading.picked
        return unpicked and not self.closed

    @property
    def to_confirm(self) -> list[str]:
        outline = self.size is not None and self.size.evidence == "investigational"
        return [WOUND] * outline + [
            name
            for name, tissue in self.tissues.items()
            if "investigational" in (tissue.evidence, tissue.share_evidence)
        ]

    def confirmed(self) -> "Observation":
        """Without what only an investigational surface shows."""
        tissues = {}
        for name, tissue in self.tissues.items():
            if tissue.evidence == "investigational":
                tissue = Tissue(name)
            elif tissue.share_evidence == "investigational":
                tissue = replace(tissue, share_percent=None, share_evidence=None)
            tissues[name] = tissue
        return replace(self, tissues=tissues)

    def field(self, name: str) -> str:
        return f"visits.{self.index}.{name}"

    def shows(self, tissue: str) -> Answer:
        return Answer.to(self.field(f"findings.{tissue}_seen"), self.tissues[tissue].seen)

    def size_needs(self) -> str:
        """The field that would give a whole size to a visit that has none."""
        if self.may_have_closed:
            return self.field("findings.closed")
        if self.needs_a_pick and self.reading and self.reading.scale_source:
            return self.field("wound_number")
        if self.reading and self.reading.wounds and not self.reading.scale_source:
            return self.field("scale")
        return self.field("by_hand")


def _size(visit: Visit, reading: Reading | None) -> Size | None:
    if visit.findings.closed:
        return None
    if visit.by_hand:
        return _size_by_hand(visit.by_hand) if any(visit.by_hand.sizes) else None
    size = reading.size if reading else None
    if size and size.evidence == "investigational" and visit.findings.outline_confirmed:
        return replace(size, evidence="caller_supplied")
    return size


def _size_by_hand(by_hand: ByHand) -> Size:
    sizes = by_hand.model_dump(exclude={"error_percent"})
    return Size("caller_supplied", by_hand.error_percent or HAND_ERROR_PERCENT, **sizes)


def _tissues(visit: Visit, reading: Reading | None) -> dict[str, Tissue]:
    tissues = {name: Tissue(name) for name in TISSUES}
    if reading and not visit.findings.closed:
        tissues |= _tissues_by_device(reading)
    for name, found in tissues.items():
        seen, share = _clinician_sees(visit, name), visit.findings.percent(name)
        if seen is None:
            continue
        if share is None and seen and found.seen:
            tissues[name] = replace(found, evidence="caller_supplied")
        elif share is None and seen:
            tissues[name] = Tissue(name, True, "caller_supplied")
        else:
            tissues[name] = Tissue(name, seen, "caller_supplied", share or 0, "caller_supplied")
    if sum(tissues[name].share_percent or 0 for name in BED_TISSUES) > 100.5:
        for name in BED_TISSUES:  # the device's shares do not fit beside the clinician's
            if tissues[name].share_evidence != "caller_supplied":
                tissues[name] = replace(tissues[name], share_percent=None, share_evidence=None)
    return tissues


def _clinician_sees(visit: Visit, tissue: str) -> bool | None:
    if visit.findings.closed and tissue in BED_TISSUES:
        return False
    if tissue == "necrosis" and visit.clinical.dry_stable_eschar:
        return True
    return visit.findings.seen(tissue)


def _tissues_by_device(reading: Reading) -> dict[str, Tissue]:
    named = sum(reading.shares[name][0] for name in BED_TISSUES if name in reading.shares)
    # Not seeing a tissue says little where part of the bed is out of view, or most is unnamed.
    thorough = not reading.cut_off and named >= _MOSTLY_PERCENT
    tissues = {}
    if reading.bone_in_some_wound:  # the review must not wait for the pick
        tissues["bone"] = Tissue("bone", True, "investigational")
    for name, (share, evidence) in reading.shares.items():
        seen = share > 0 if name == "bone" else share >= _ANY_PERCENT
        if name in TISSUES and (seen or thorough):
            tissues[name] = Tissue(name, seen, evidence, share, evidence)
    return tissues


def weakest(evidences: Iterable[Evidence | None]) -> Evidence:
    """How far a figure that rests on all of these can be relied on."""
    given = set(evidences)
    if "investigational" in given:
        return "investigational"
    return "verified" if "verified" in given else "caller_supplied"
