"""The sizes that can be compared with each other, and the error of comparing them."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from woundgauge.healing.moment import Moment
from woundgauge.healing.observation import Observation

Z_95 = NormalDist().inv_cdf(0.975)
_RECENT_DAYS = 28
# Length times width overstates an area, so a curve keeps to one measure.
_MEASURES = {
    "area": ("area_cm2",),
    "head_to_toe_by_side": ("head_to_toe_cm", "side_to_side_cm"),
    "length_by_width": ("length_cm", "width_cm"),
}


@dataclass(frozen=True)
class Point:
    seen: Observation
    cm2: float  # 0 where the wound has closed
    error: float  # half of a 95% range, in the logarithm of the size

    @property
    def time(self) -> Moment:
        return self.seen.visit.time


@dataclass(frozen=True)
class Reduction:
    percent: float
    low_percent: float
    high_percent: float


@dataclass(frozen=True)
class Curve:
    """Two points or more. The last is the latest visit, and only it may be closed."""

    measure: str
    points: list[Point]

    @classmethod
    def through(cls, visits: list[Observation]) -> "Curve | None":
        """In the measure that the most visits share with the latest."""
        curves = []
        for measure, fields in _MEASURES.items():
            points = [point for seen in visits if (point := _point(seen, fields))]
            if len(points) > 1 and points[-1].seen is visits[-1]:
                curves.append(cls(measure, points))
        return max(curves, key=lambda curve: len(curve.points), default=None)

    @property
    def latest(self) -> Point:
        return self.points[-1]

    @property
    def recent(self) -> list[Point]:
        """Back from the latest point, as far as the first that is four weeks older than it."""
        earlier = self.points[-2::-1]
        ages = (round(self.latest.time.days_since(point.time)) for point in earlier)
        return earlier[: 1 + sum(age < _RECENT_DAYS for age in ages)]

    def day(self, point: Point) -> float:
        return point.time.days_since(self.points[0].time)

    def margin(self, first: Point, later: Point) -> float:
        """Widened by Bonferroni's rule, so that frequent visits do not make a trend of noise."""
        z = NormalDist().inv_cdf(1 - 0.025 / len(self.recent))
        return z / Z_95 * math.hypot(first.error, later.error)

    def reduction(self, first: Point, later: Point) -> Reduction:
        left, spread = later.cm2 / first.cm2, math.exp(self.margin(first, later))
        return Reduction(*(100 * (1 - left * factor) for factor in (1, spread, 1 / spread)))


def _point(seen: Observation, fields: tuple[str, ...]) -> Point | None:
    if seen.closed:
        return Point(seen, 0, 0)
    size = seen.size
    if size is None or size.cut_off:
        return None
    cm2 = math.prod(getattr(size, name) or 0 for name in fields)
    return Point(seen, cm2, size.error_percent / 100) if cm2 else None
