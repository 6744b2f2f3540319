"""The course of a wound across its visits."""

import math
from dataclasses import dataclass
from typing import Literal

from woundgauge.healing.curve import Curve
from woundgauge.healing.observation import TISSUES, Evidence, Observation, weakest
from woundgauge.healing.size_trend import FOUR_WEEK_TARGETS, SizeTrend, size_trend
from woundgauge.healing.visits import Aetiology

Verdict = Literal["improving", "stalled", "worsening", "closed", "cannot_tell"]
_STALL_DAYS = 14
_HALVING = math.log(2)


@dataclass(frozen=True)
class TissueTrend:
    name: str
    since: str
    first_percent: float
    latest_percent: float
    change_points: float
    evidence: Evidence


@dataclass(frozen=True)
class Trend:
    verdict: Verdict
    summary: str
    size: SizeTrend | None
    tissues: list[TissueTrend]


def episode(visits: list[Observation]) -> list[Observation]:
    """A wound that has opened again starts afresh."""
    closures = [place for place, seen in enumerate(visits[:-1]) if seen.closed]
    return visits[closures[-1] + 1 :] if closures else visits


def trend(visits: list[Observation], curve: Curve | None, aetiology: Aetiology | None) -> Trend:
    verdict, ground = _verdict(visits, curve)
    size = None
    if curve:
        # Four weeks count from the first visit, which a later one cannot stand in for.
        from_start = curve.points[0].seen is episode(visits)[0]
        target = FOUR_WEEK_TARGETS.get(aetiology or "") if from_start else None
        size = size_trend(curve, target, verdict == "improving")
    summary = f"{verdict.replace('_', ' ').capitalize()}: {ground}."
    return Trend(verdict, summary, size, _tissue_trends(episode(visits)))


def _verdict(visits: list[Observation], curve: Curve | None) -> tuple[Verdict, str]:
    latest = visits[-1]
    if latest.closed:
        return "closed", "the clinician confirms it"
    if latest.may_have_closed:
        return "cannot_tell", "no open wound was found, and only a clinician can confirm closure"
    had_closed = any(seen.closed for seen in visits)
    if had_closed and latest.is_open and not curve:
        return "worsening", "the wound had closed, and is open again"
    if len(visits) == 1:
        return "cannot_tell", "a trend needs two visits"
    if curve is None:
        return "cannot_tell", "the latest visit and an earlier one need sizes that can be compared"
    return _verdict_by_size(curve)


def _verdict_by_size(curve: Curve) -> tuple[Verdict, str]:
    """The most recent change that exceeds the error decides."""
    for point in curve.recent:
        change = curve.reduction(point, curve.latest)
        than = f"than on {point.time.date_after(0)}, which is beyond the measurements' error"
        if change.low_percent > 0:
            return "improving", f"{math.floor(change.percent + 1e-6)}% smaller {than}"
        if change.high_percent < 0:
            return "worsening", f"{-change.percent:.0f}% larger {than}"
    oldest = curve.recent[-1]
    unchanged = f"no change beyond the measurements' error since {oldest.time.date_after(0)}"
    if round(curve.latest.time.days_since(oldest.time)) < _STALL_DAYS:
        return "cannot_tell", f"{unchanged}, and it takes two weeks to see a stall"
    if curve.margin(oldest, curve.latest) > _HALVING:
        return "cannot_tell", f"{unchanged}, but that error could hide a halving"
    return "stalled", unchanged


def _tissue_trends(visits: list[Observation]) -> list[TissueTrend]:
    trends = []
    for name in () if visits[-1].closed else TISSUES:
        latest = visits[-1].tissues[name]
        for seen in visits[:-1]:
            first = seen.tissues[name]
            if first.share_percent is not None and latest.share_percent is not None:
                shares = first.share_percent, latest.share_percent
                evidence = weakest((first.share_evidence, latest.share_evidence))
                change = shares[1] - shares[0]
                trends.append(TissueTrend(name, str(seen.visit.time), *shares, change, evidence))
                break
    return trends
