"""The Pressure Ulcer Scale for Healing, version 3.0."""

from bisect import bisect_right
from dataclasses import dataclass

from woundgauge.healing.observation import Observation

# Where 2 to 9 points begin, in cm². The printed bands leave gaps, which are split in the middle.
_BAND_STARTS = (0.3, 0.65, 1.05, 2.05, 3.05, 4.05, 8.05, 12.05)
_LARGEST_BAND_ABOVE = 24
_EXUDATE_POINTS = {"none": 0, "light": 1, "moderate": 2, "heavy": 3}
_TISSUE_POINTS = {"necrosis": 4, "slough": 3, "granulation": 2, "epithelial": 1}

Part = tuple[int | None, list[str]]  # the points, or the fields that they need


@dataclass(frozen=True)
class Push:
    size_points: int | None
    exudate_points: int | None
    tissue_points: int | None
    total: int | None
    missing: list[str]


def push_score(seen: Observation, *, provisional: bool) -> Push:
    """A provisional score also rests on investigational surfaces."""
    parts = (
        _size(seen, provisional),
        _exudate(seen),
        _tissue(seen if provisional else seen.confirmed()),
    )
    size, exudate, tissue = (points for points, _ in parts)
    total = None if size is None or exudate is None or tissue is None else size + exudate + tissue
    missing = dict.fromkeys(field for _, fields in parts for field in fields)
    return Push(size, exudate, tissue, total, list(missing))


def _size(seen: Observation, provisional: bool) -> Part:
    size = seen.size
    if seen.closed:
        return 0, []
    if size is None or size.cut_off:
        return None, [seen.size_needs()]
    if size.head_to_toe_cm is None or size.side_to_side_cm is None:
        if seen.visit.by_hand:
            return None, [seen.field(f"by_hand.{n}_cm") for n in ("head_to_toe", "side_to_side")]
        return None, [seen.field("clinical.head_direction_degrees")]
    if size.evidence == "investigational" and not provisional:
        return None, [seen.field("findings.outline_confirmed")]
    cm2 = round(size.head_to_toe_cm * size.side_to_side_cm, 6)  # 1.5 x 0.7 is 1.0499... in binary
    return 1 + bisect_right(_BAND_STARTS, cm2) + (cm2 > _LARGEST_BAND_ABOVE), []


def _exudate(seen: Observation) -> Part:
    if exudate := seen.visit.clinical.exudate:
        return _EXUDATE_POINTS[exudate], []
    return None, [seen.field("clinical.exudate")]


def _tissue(seen: Observation) -> Part:
    """The worst tissue scores, so every worse one must be known to be absent."""
    if seen.closed:
        return 0, []
    missing: list[str] = []
    for name, points in _TISSUE_POINTS.items():
        shown = seen.shows(name)
        if shown.value:
            return None if missing else points, missing
        missing += shown.missing
    if not (missing or seen.is_open):
        return None, [seen.field("findings.closed")]
    return None, missing or [seen.field(f"findings.{name}_seen") for name in _TISSUE_POINTS]
