"""Figures with 95% intervals, from resampling whole groups."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from woundgauge.arrays import Floats

RESAMPLES = 2000
GROUPS_FOR_AN_INTERVAL = 5

# From how often each case was drawn (resamples x cases) to one figure for each resample.
Statistic = Callable[[Floats], Floats]


class Estimate(BaseModel):
    value: float | None  # None where no case defines it
    low: float | None = None
    high: float | None = None
    cases: int | None = None  # None for a figure that is no sample of patients
    groups: int | None = None


def bootstrap(statistic: Statistic, groups: Sequence[str], counted: ArrayLike = True) -> Estimate:
    """`groups` names each case's group. Only the `counted` cases count as evidence."""
    names, group_of_case = np.unique(np.array(groups, str), return_inverse=True)
    evidence = group_of_case[np.broadcast_to(np.asarray(counted, bool), len(groups))]
    estimate = Estimate(value=None, cases=len(evidence), groups=len(set(evidence)))
    if not len(evidence):
        return estimate
    with np.errstate(invalid="ignore", divide="ignore"):
        value = statistic(np.ones((1, len(groups))))[0]
        if not np.isfinite(value):
            return estimate
        estimate.value = float(value)
        if len(set(evidence)) >= GROUPS_FOR_AN_INTERVAL:
            even = np.full(len(names), 1 / len(names))
            draws = np.random.default_rng(0).multinomial(len(names), even, RESAMPLES)
            figures = statistic(draws[:, group_of_case].astype(float))
            low, high = np.percentile(figures[np.isfinite(figures)], [2.5, 97.5])
            estimate.low, estimate.high = float(low), float(high)
    return estimate


def mean(values: ArrayLike, groups: Sequence[str]) -> Estimate:
    """Cases whose value is NaN are left out."""
    numbers = np.asarray(values, float)
    defined = ~np.isnan(numbers)
    kept = [group for group, keep in zip(groups, defined, strict=True) if keep]
    return bootstrap(lambda weights: weights @ numbers[defined] / weights.sum(1), kept)


def rate(events: ArrayLike, groups: Sequence[str]) -> Estimate:
    """The share of cases that are true."""
    estimate = mean(events, groups)
    # Resampling sees no doubt in all or none; the exact binomial bound over the groups does.
    if estimate.groups and estimate.low is not None and estimate.value in (0, 1):
        bound = 0.025 ** (1 / estimate.groups)
        estimate.low, estimate.high = (bound, 1.0) if estimate.value else (0.0, 1 - bound)
    return estimate


def auc(scores: ArrayLike, truth: ArrayLike, groups: Sequence[str]) -> Estimate:
    """The area under the ROC curve over cases. The rarer class counts as the evidence."""
    positive = np.asarray(truth, bool)
    levels, level_of_case = np.unique(np.asarray(scores, float), return_inverse=True)

    def statistic(weights: Floats) -> Floats:
        tallies = np.zeros((2, len(levels), len(weights)))
        np.add.at(tallies, (positive.astype(int), level_of_case), weights.T)
        return auc_of_tallies(tallies[1].T, tallies[0].T)

    rarer = min(positive, ~positive, key=lambda side: len(set(np.array(groups)[side])))
    return bootstrap(statistic, groups, rarer)


def auc_of_tallies(positives: Floats, negatives: Floats) -> Floats:
    """From how many of each class have each score, rising along the last axis. Ties count half."""
    beaten = np.cumsum(negatives, axis=-1) - negatives / 2
    pairs = positives.sum(-1) * negatives.sum(-1).astype(float)
    return np.asarray((positives * beaten).sum(-1) / pairs)


def icc(first: ArrayLike, second: ArrayLike, groups: Sequence[str]) -> Estimate:
    """ICC(2,1): the absolute agreement of two measurements of each case."""
    total, difference = np.add(first, second, dtype=float), np.subtract(first, second, dtype=float)

    def statistic(weights: Floats) -> Floats:
        n = weights.sum(1)

        def variance(values: Floats) -> Floats:
            return np.asarray((weights @ values**2 - (weights @ values) ** 2 / n) / (n - 1))

        cases, error = variance(total) / 2, variance(difference) / 2
        raters = (weights @ difference) ** 2 / n / 2
        return np.asarray((cases - error) / (cases + error + 2 * (raters - error) / n))

    return bootstrap(statistic, groups)
