"""The whole healing assessment. Its fields have the names of the API's."""

from collections.abc import Sequence
from dataclasses import dataclass

from woundgauge.healing.advice import Advice, advise
from woundgauge.healing.curve import Curve
from woundgauge.healing.flags import Flag, flags
from woundgauge.healing.observation import Observation, Reading, Size, Tissue
from woundgauge.healing.push import Push, push_score
from woundgauge.healing.trend import Trend, episode, trend
from woundgauge.healing.visits import Course


@dataclass(frozen=True)
class VisitAssessment:
    index: int
    time: str
    closed: bool
    size: Size | None
    tissues: list[Tissue]
    reepithelialisation_seen: bool | None
    granulation_ratio: float | None
    push: Push
    provisional_push: Push | None
    to_confirm: list[str]
    bundle_digest: str


@dataclass(frozen=True)
class Healing:
    visits: list[VisitAssessment]
    trend: Trend
    advice: Advice
    provisional_advice: Advice | None
    missing: list[str]
    flags: list[Flag]


def assess_healing(course: Course, readings: Sequence[Reading | None]) -> Healing:
    """`readings` has the device's reading of each visit's photo, in the order of the visits."""
    pairs = enumerate(zip(course.visits, readings, strict=True))
    visits = sorted(
        (Observation.of(index, *pair) for index, pair in pairs),
        key=lambda seen: seen.visit.time.instant,
    )
    assessed = [_assess_visit(seen) for seen in visits]
    curve = Curve.through(episode(visits))
    advice, provisional = advise(course, visits[-1])
    missing = [
        *(seen.field("wound_number") for seen in visits if seen.needs_a_pick),
        *(seen.field("findings.closed") for seen in visits if seen.may_have_closed),
        *advice.missing,
        *assessed[-1].push.missing,
    ]
    differs = (provisional.debridement, provisional.rules) != (advice.debridement, advice.rules)
    return Healing(
        assessed,
        trend(visits, curve, course.aetiology),
        advice,
        provisional if differs else None,
        list(dict.fromkeys(missing)),
        list(flags(course, visits, curve)),
    )


def _assess_visit(seen: Observation) -> VisitAssessment:
    push, provisional = (push_score(seen, provisional=flag) for flag in (False, True))
    granulation = None if seen.closed else seen.tissues["granulation"].share_percent
    return VisitAssessment(
        index=seen.index,
        time=str(seen.visit.time),
        closed=seen.closed,
        size=seen.size,
        tissues=[tissue for tissue in seen.tissues.values() if tissue.seen is not None],
        reepithelialisation_seen=seen.tissues["epithelial"].seen,
        granulation_ratio=None if granulation is None else granulation / 100,
        push=push,
        provisional_push=None if provisional == push else provisional,
        to_confirm=seen.to_confirm,
        bundle_digest=seen.reading.bundle_digest if seen.reading else "",
    )
