"""What a scenario's steps write down, and the rule that turns it into a verdict."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

import pytest

from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.results import (
    Check,
    Figure,
    Picture,
    Plot,
    ScenarioResult,
    Series,
    Table,
    Verdict,
    worst,
)
from woundgauge_verification.trace.items import Requirement, meets

GROUPS_FOR_A_VERDICT = 20


class Record:
    """The `record` fixture. A failed check does not stop the scenario."""

    def __init__(self, requirement: Requirement, result: ScenarioResult, sound_data: bool) -> None:
        self.requirement = requirement
        self.result = result
        self._sound_data = sound_data

    def expect(self, held: object, expected: str) -> None:
        self.result.checks.append(Check(expected=expected, held=bool(held)))

    def judge(
        self, limit_name: str, title: str, figure: Estimate | float, *, by_people: bool = True
    ) -> None:
        """Hold a figure to one of the requirement's limits.

        An `Estimate` is a sample of patients, and needs enough of them, labelled by people. A
        plain number is exact.
        """
        estimate, limit = _as_estimate(figure), self.requirement.limits[limit_name]
        met = None if estimate.value is None else meets(estimate.value, limit)
        verdict = Verdict.PASS if met else Verdict.FAIL
        shortfall = self._shortfall(estimate, by_people)
        if shortfall:
            verdict = Verdict.INSUFFICIENT
        self.result.figures.append(
            Figure(
                title=title,
                estimate=estimate,
                limit_name=limit_name,
                limit=limit,
                meets=met,
                verdict=verdict,
                shortfall=shortfall,
            )
        )

    def measure(self, title: str, figure: Estimate | float, *, beside: str = "") -> None:
        """A figure for information. Page one shows it after the last judged one, as `beside`."""
        self.result.figures.append(
            Figure(title=title, estimate=_as_estimate(figure), beside=beside)
        )

    def note(self, text: str) -> None:
        if text not in self.result.notes:
            self.result.notes.append(text)

    def table(self, title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """A cell is text, a number, an `Estimate` or None."""
        self.result.tables.append(_table(title, columns, rows))

    def cases(self, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """A row for each photo, from which a reader of the JSON can work the figures again."""
        self.result.cases = _table("Each photo", columns, rows)

    def plot(self, title: str, x_label: str, y_label: str, series: Sequence[Series]) -> None:
        plot = Plot(title=title, x_label=x_label, y_label=y_label, series=list(series))
        self.result.plots.append(plot)

    def picture(self, caption: str, jpeg: bytes) -> None:
        self.result.pictures.append(Picture(caption=caption, jpeg=jpeg))

    def not_run(self, reason: str) -> NoReturn:
        """Stop, for want of data or of a capability."""
        pytest.skip(reason)

    def close(self, stopped: Verdict | None, reason: str) -> None:
        result = self.result
        verdicts = [figure.verdict for figure in result.figures if figure.verdict]
        verdicts += [Verdict.PASS if check.held else Verdict.FAIL for check in result.checks]
        if not (verdicts or stopped):
            stopped, reason = Verdict.FAIL, "The scenario checked nothing."
        result.verdict, result.reason = worst([*verdicts, stopped or Verdict.PASS]), reason

    def _shortfall(self, estimate: Estimate, by_people: bool) -> str:
        if estimate.groups is None:
            return ""
        if not by_people:
            return "model-labelled"
        if not self._sound_data:
            return "the data have a fault or a leak"
        if estimate.groups < GROUPS_FOR_A_VERDICT:
            return "too few groups"
        return ""


def _as_estimate(figure: Estimate | float) -> Estimate:
    if isinstance(figure, Estimate):
        return figure
    return Estimate(value=float(figure) if math.isfinite(figure) else None)


def _table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    def cell(value: Any) -> Any:
        return None if isinstance(value, float) and math.isnan(value) else value

    return Table(title=title, columns=list(columns), rows=[[*map(cell, row)] for row in rows])
