"""When a wound would close if its edge kept its pace."""

from dataclasses import dataclass

import numpy as np

from woundgauge.healing.curve import Z_95, Curve

_LEAST_POINTS = 3
_HORIZON_DAYS = 730
_LEAST_DAYS = 14


@dataclass(frozen=True)
class ProjectedClosing:
    date: str
    earliest: str
    latest: str


def projected_closing(curve: Curve) -> ProjectedClosing | None:
    """A steady edge shrinks the root of the area along a line. The interval is Fieller's."""
    if len(curve.points) < _LEAST_POINTS or curve.day(curve.latest) < _LEAST_DAYS:
        return None
    days = np.array([point.time.days_since(curve.latest.time) for point in curve.points])
    roots = np.sqrt([point.cm2 for point in curve.points])
    deviations = roots * [point.error for point in curve.points] / (2 * Z_95)
    line, covariance = np.polyfit(days, roots, 1, w=1 / deviations, cov="unscaled")
    misfit = np.square((roots - np.polyval(line, days)) / deviations).sum() / (len(days) - 2)
    # On the days within the interval, the line's square is less than z² times its variance.
    form = np.outer(line, line) - Z_95**2 * max(1, misfit) * covariance
    if line[0] >= 0 or line[1] <= 0 or form[0, 0] <= 0:
        return None
    earliest, latest = np.sort(np.roots([form[0, 0], 2 * form[0, 1], form[1, 1]]).real)
    if latest > _HORIZON_DAYS:
        return None
    ahead = (-line[1] / line[0], earliest, latest)
    return ProjectedClosing(*(curve.latest.time.date_after(max(1, round(day))) for day in ahead))
