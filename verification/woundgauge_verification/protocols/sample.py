"""The scored cases that one criterion is judged on."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from woundgauge.arrays import Floats
from woundgauge_verification.metrics import estimates
from woundgauge_verification.metrics.counts import Counts, metric
from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.protocols.scoring import CaseScore, SurfaceScore


@dataclass(frozen=True)
class Sample:
    surface: str
    cases: list[CaseScore]

    def where(self, keep: Callable[[CaseScore], object]) -> "Sample":
        return replace(self, cases=[case for case in self.cases if keep(case)])

    @property
    def positives(self) -> "Sample":
        return self.where(lambda case: case.surfaces[self.surface].counts.has_surface)

    @property
    def negatives(self) -> "Sample":
        return self.where(lambda case: not case.surfaces[self.surface].counts.has_surface)

    @property
    def by_people(self) -> bool:
        return all(case.dataset.by_people(case.case) for case in self.cases)

    @property
    def groups(self) -> list[str]:
        return [case.case.group for case in self.cases]

    @property
    def scores(self) -> list[SurfaceScore]:
        return [case.surfaces[self.surface] for case in self.cases]

    @property
    def counts(self) -> Floats:
        return np.array([s.counts for s in self.scores], float).reshape(-1, len(Counts._fields))

    def mean(self, name: str) -> Estimate:
        """Over the cases that have the surface."""
        return estimates.mean(metric(name, self.positives.counts), self.positives.groups)

    def pooled(self, name: str) -> Estimate:
        """Over all pixels of all cases, so that false alarms count against it."""
        counts, has_surface = self.counts, [score.counts.has_surface for score in self.scores]
        return estimates.bootstrap(lambda w: metric(name, w @ counts), self.groups, has_surface)

    def mean_auc(self) -> Estimate:
        return estimates.mean([score.auc for score in self.scores], self.groups)

    def pooled_auc(self) -> Estimate:
        tallies = np.array([score.tallies for score in self.positives.scores], float)
        return estimates.bootstrap(
            lambda w: estimates.auc_of_tallies(w @ tallies[:, 0], w @ tallies[:, 1]),
            self.positives.groups,
        )

    def false_alarms(self) -> Estimate:
        """Of the cases without the surface, the share that had a finding of it or a refusal."""
        negatives = self.negatives
        return estimates.rate([s.counts.false_alarm for s in negatives.scores], negatives.groups)
