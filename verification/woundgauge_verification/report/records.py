"""The trace matrix, and each test's record."""

from collections.abc import Iterator

from woundgauge_verification.report import wording
from woundgauge_verification.report.blocks import Block, Cell, Grid, Heading, Link, Pictures, Text
from woundgauge_verification.report.plots import plot_png
from woundgauge_verification.report.summary import link
from woundgauge_verification.results import Report, RequirementResult, ScenarioResult, Verdict


def trace_matrix(report: Report) -> Iterator[Block]:
    yield Heading("Trace matrix", 2, "trace")
    for hazard in report.hazards:
        yield Heading(f"{hazard.id}: {hazard.harm}", 4, hazard.id)
        yield Text(
            f"Software item: {hazard.software_item}. Cause: {hazard.cause} "
            f"Control: {hazard.control}"
        )
        rows: list[tuple[Cell, ...]] = [
            (link(r), r.requirement.title, str(len(r.scenarios)), r.verdict, "\n".join(r.anomalies))
            for r in report.requirements
            if hazard.id in r.requirement.controls
        ]
        columns = ("Requirement", "Title", "Scenarios", "Verdict", "Anomalies")
        yield Grid(columns, rows, (27, 34, 9, 19, 22))


def test_records(report: Report, photos: bool) -> Iterator[Block]:
    yield Heading("Test records", 2, "records")
    yield Text(
        "Each record gives the procedure, the expected and the actual result, the verdict and its "
        "anomalies, after IEC 62304 clause 5.7.5 (checked only against an unofficial copy). "
        "All share the configuration and tools listed under Configuration."
    )
    for result in sorted(report.requirements, key=lambda result: not result.requirement.claim):
        yield from _requirement(report, result)
        for scenario in result.scenarios:
            yield from _scenario(scenario, photos)


def _requirement(report: Report, result: RequirementResult) -> Iterator[Block]:
    requirement, run = result.requirement, report.run
    yield Heading(f"{requirement.id}: {requirement.title}", 3, requirement.id)
    facts: list[tuple[str, Cell]] = [
        ("Verdict", result.verdict),
        ("Requirement", requirement.text),
        ("Limits", ", ".join(f"{name} {limit}" for name, limit in requirement.limits.items())),
        *(("Controls", Link(hazard, hazard)) for hazard in requirement.controls),
        ("Faults", "\n".join(result.faults)),
        ("Why not run", requirement.not_run or ""),
        ("Tested outside this run by", "\n".join(requirement.shown_by)),
        ("Anomalies", Link(", ".join(result.anomalies), "anomalies") if result.anomalies else ""),
    ]
    if result.scenarios:
        version = report.device.software_version
        facts.append(("Run", f"{run.date}, by {run.run_by}, on version {version}"))
    yield Grid((), [fact for fact in facts if fact[1]], (18, 87))


def _scenario(scenario: ScenarioResult, photos: bool) -> Iterator[Block]:
    yield Heading(f"Scenario: {scenario.name} [{scenario.verdict}]", 4)
    yield Text("\n".join(scenario.steps), "steps")
    if scenario.reason:
        yield Text(scenario.reason)
    if scenario.figures:
        rows = [
            (
                figure.title,
                wording.figure_value(figure),
                wording.number(figure.estimate.cases),
                wording.number(figure.estimate.groups),
                f"{wording.against_limit(figure)}\n{figure.shortfall}".strip() * bool(figure.limit),
                figure.verdict or "",
            )
            for figure in scenario.figures
        ]
        columns = ("Figure", "Result", "Photos", "Groups", "Expected", "Verdict")
        yield Grid(columns, rows, (38, 22, 7, 7, 15, 19))
    if scenario.checks:
        checks = [(c.expected, Verdict.PASS if c.held else Verdict.FAIL) for c in scenario.checks]
        yield Grid(("Expected", "Verdict"), checks, (89, 19))
    yield from map(Text, scenario.notes)
    for table in scenario.tables:
        yield Text(table.title, "caption")
        yield Grid(table.columns, [[wording.number(cell) for cell in row] for row in table.rows])
    if scenario.plots:
        yield Pictures([(plot.title, plot_png(plot)) for plot in scenario.plots], "png", 2)
    if scenario.pictures and photos:
        yield Pictures([(p.caption, p.jpeg) for p in scenario.pictures], "jpeg", 4)
    elif scenario.pictures:
        titles = (picture.caption.partition("\n")[0] for picture in scenario.pictures)
        yield Text("Pictures left out: " + "; ".join(titles))
