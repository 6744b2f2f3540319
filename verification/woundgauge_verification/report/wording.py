"""Figures and outcomes in words."""

from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.results import Figure, RequirementResult, Verdict
from woundgauge_verification.trace.items import meets


def number(value: str | float | Estimate | None, digits: int = 3) -> str:
    if isinstance(value, Estimate):
        interval = "" if value.low is None else f" ({number(value.low)} to {number(value.high)})"
        return number(value.value, digits) + interval
    if isinstance(value, float):
        return f"{value:.{digits}f}"
    return "n/a" if value is None else str(value)


def figure_value(figure: Figure) -> str:
    """With more digits where rounding would carry the figure across its limit."""
    value, digits = figure.estimate.value, 3
    if figure.limit and value is not None:
        while meets(round(value, digits), figure.limit) != meets(value, figure.limit):
            digits += 1
    return number(figure.estimate, digits)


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
    return f"{figure.title}: {figure_value(figure)}, {against_limit(figure)}{evidence}"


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
