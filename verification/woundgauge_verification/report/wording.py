"""Figures and outcomes in words."""

from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.results import Figure, RequirementResult, Verdict


def number(value: str | float | Estimate | None) -> str:
    if isinstance(value, Estimate):
        interval = "" if value.low is None else f" ({number(value.low)} to {number(value.high)})"
        return number(value.value) + interval
    if isinstance(value, float):
        return f"{value:.3f}"
    return "n/a" if value is None else str(value)


def limit(figure: Figure) -> str:
    return (figure.limit or "").replace(">=", "≥").replace("<=", "≤")


def against_limit(figure: Figure) -> str:
    if figure.meets is None:
        return f"needs {limit(figure)}"
    return f"{'meets' if figure.meets else 'misses'} {limit(figure)}"


def in_a_line(figure: Figure) -> str:
    groups = figure.estimate.groups
    evidence = "" if groups is None else f", {groups} group{'s' * (groups != 1)}"
    evidence += f" ({figure.shortfall})" * bool(figure.shortfall)
    return f"{figure.title}: {number(figure.estimate)}, {against_limit(figure)}{evidence}"


def findings(result: RequirementResult) -> list[str]:
    """The judged figures with their false alarms, and whatever kept the requirement from PASS."""
    lines = [*result.faults]
    for scenario in result.scenarios:
        for figure in scenario.figures:
            if figure.limit:
                lines.append(in_a_line(figure))
            elif figure.beside and lines and (cases := figure.estimate.cases):
                lines[-1] += f"; {figure.beside} {figure.estimate.value:.0%} of {cases}"
        lines += [f"Not met: {check.expected}" for check in scenario.checks if not check.held]
        lines += [scenario.reason] * bool(scenario.reason)
    if not result.scenarios and result.verdict is Verdict.NOT_RUN:
        lines.append(result.requirement.not_run or "Left out of this run.")
    return list(dict.fromkeys(lines))
