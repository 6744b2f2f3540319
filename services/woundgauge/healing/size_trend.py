"""The measures of a healing curve that wound clinics chart."""

import math
from dataclasses import dataclass

from woundgauge.healing.closing import ProjectedClosing, projected_closing
from woundgauge.healing.curve import Curve, Reduction
from woundgauge.healing.observation import Evidence, weakest

FOUR_WEEK_TARGETS = {"diabetic_foot": 50, "venous": 40}
_FOUR_WEEKS, _FOUR_WEEK_WINDOW = 28, range(25, 36)


@dataclass(frozen=True)
class SizePoint:
    time: str
    day: float
    size_cm2: float
    low_cm2: float
    high_cm2: float


@dataclass(frozen=True)
class FourWeekCheck:
    flagged: bool
    within_error: bool
    target_percent: float
    reduction: Reduction
    day: float


@dataclass(frozen=True)
class SizeTrend:
    measure: str
    points: list[SizePoint]
    area_reduction: Reduction
    four_week: FourWeekCheck | None
    edge_advance_mm_per_week: float | None
    projected_closing: ProjectedClosing | None
    evidence: Evidence


def size_trend(curve: Curve, four_week_target: float | None, improving: bool) -> SizeTrend:
    return SizeTrend(
        curve.measure,
        [
            SizePoint(
                str(p.time), curve.day(p), *(p.cm2 * math.exp(k * p.error) for k in (0, -1, 1))
            )
            for p in curve.points
        ],
        curve.reduction(curve.points[0], curve.latest),
        _four_week(curve, four_week_target) if four_week_target else None,
        _edge_advance(curve),
        projected_closing(curve) if improving else None,
        weakest(point.seen.size.evidence for point in curve.points if point.seen.size),
    )


def _four_week(curve: Curve, target: float) -> FourWeekCheck | None:
    due = [point for point in curve.points if round(curve.day(point)) in _FOUR_WEEK_WINDOW]
    if not due:
        return None
    point = min(due, key=lambda point: abs(curve.day(point) - _FOUR_WEEKS))
    reduction = curve.reduction(curve.points[0], point)
    return FourWeekCheck(
        flagged=round(reduction.percent, 6) < target,
        within_error=reduction.low_percent < target <= reduction.high_percent,
        target_percent=target,
        reduction=reduction,
        day=curve.day(point),
    )


def _edge_advance(curve: Curve) -> float | None:
    first, latest = curve.points[0], curve.latest
    perimeters = [p.seen.size.perimeter_cm if p.seen.size else 0 for p in (first, latest)]
    weeks = curve.day(latest) / 7
    if curve.measure != "area" or perimeters[0] is None or perimeters[1] is None or weeks < 1 / 7:
        return None
    return 10 * (first.cm2 - latest.cm2) / ((perimeters[0] + perimeters[1]) / 2) / weeks
