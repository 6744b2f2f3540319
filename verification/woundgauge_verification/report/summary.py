"""Page one, and the limits that go with it."""

from collections.abc import Iterator, Sequence

from woundgauge_verification.metrics.estimates import GROUPS_FOR_AN_INTERVAL, RESAMPLES
from woundgauge_verification.protocols.record import GROUPS_FOR_A_VERDICT
from woundgauge_verification.report import wording
from woundgauge_verification.report.blocks import Banner, Block, Grid, Heading, Link, Text
from woundgauge_verification.results import Report, RequirementResult, Verdict

_SELECTIONS = {
    "claims": "the essential requirements, and the criteria of what the device claims as verified",
    "all": "every requirement",
}


def link(result: RequirementResult, text: str = "") -> Link:
    return Link(text or result.requirement.id, result.requirement.id)


def headline(report: Report) -> str:
    selected = [result for result in report.requirements if result.selected]
    passing = sum(result.verdict is Verdict.PASS for result in selected)
    text = f"{'PASSED' if report.passed else 'NOT PASSED'}: "
    text += f"{passing} of {len(selected)} selected requirements pass."
    if report.trace_faults:
        text += " The trace has faults."
    others = [result for result in report.requirements if not result.selected]
    if short := sum(result.verdict is not Verdict.PASS for result in others):
        verb = "do not" if report.run.selection == "claims" else "were not run"
        text += f" Of the {len(others)} others, {short} {verb}."
    text += f" The device claims as verified: {', '.join(report.device.verified) or 'nothing'}."
    if report.run.split != "test":
        text += f" This is a development run on the {report.run.split} split, not a verification."
    return text


def first_page(report: Report) -> Iterator[Block]:
    device, run = report.device, report.run
    yield Banner(headline(report), Verdict.PASS if report.passed else Verdict.FAIL)
    yield Text(
        f"woundgauge {device.software_version}, bundle {device.bundle_digest[:12]}, "
        f"{device.backend} backend, {run.date}. Not a cleared medical device. "
        "Investigational, for a clinician to confirm: "
        f"{', '.join(device.investigational) or 'nothing'}. "
        f"Selected (●): {_SELECTIONS.get(run.selection, run.selection)}. "
        "Brackets hold 95% intervals; a group is as near to a patient as the data allow."
    )
    yield from (Text(f"Fault in the trace: {fault}") for fault in report.trace_faults)
    claims, targets, essential = (
        [result for result in report.requirements if result.requirement.role == role]
        for role in ("claim", "target", "essential")
    )
    yield Heading("Criteria that decide what is verified", 3)
    yield _verdicts(claims)
    yield Heading("Project targets, and what this run cannot show", 3)
    yield _verdicts(sorted(targets, key=lambda result: result.verdict is Verdict.NOT_RUN))
    short = [result for result in essential if result.verdict is not Verdict.PASS]
    yield Heading(
        f"Essential requirements: {len(essential) - len(short)} of {len(essential)} pass", 3
    )
    if short:
        yield _verdicts(short)
    if passing := [r.requirement.title for r in essential if r.verdict is Verdict.PASS]:
        yield Text(f"PASS: {'; '.join(passing)}.")


def _verdicts(results: Sequence[RequirementResult]) -> Grid:
    rows = [
        (
            link(r, "● " * r.selected + r.requirement.title),
            r.verdict,
            "\n".join(wording.findings(r)),
        )
        for r in results
    ]
    return Grid(("Requirement", "Verdict", "Finding"), rows, (27, 17, 66))


def limits(report: Report) -> Iterator[Block]:
    yield Heading("Intended use", 2, "intended-use")
    yield Text(report.device.intended_use)
    yield Heading("Limits of this evidence", 2, "limits")
    used = [dataset for dataset in report.datasets if dataset.cases]
    if seen := [dataset.name for dataset in used if dataset.in_training]:
        yield Text(
            f"The bundle was trained on other photos from {', '.join(seen)}. Figures on these sets "
            "do not show how it does at another clinic, and this run is no clinical study."
        )
    yield Text(
        "The reference is whatever the datasets' authors drew, often one person for a photo. "
        "Model-labelled masks are reported apart, and never count as evidence for a PASS. "
        "The check for leaks compares groups and identical files, so it misses a photo that was "
        "saved again under another group. Skin tone is estimated from the photo and moves with "
        "the lighting. Centimetres are verified on synthetic scenes only."
    )
    yield Heading("Known anomalies", 2, "anomalies")
    rows = [
        (anomaly.id, anomaly.text, "\n".join(anomaly.requirements)) for anomaly in report.anomalies
    ]
    yield (
        Grid(("Anomaly", "What is known", "Affects"), rows, (22, 55, 28)) if rows else Text("None.")
    )


def method(report: Report) -> Iterator[Block]:
    yield Heading("How to read a verdict", 2, "method")
    meanings = {
        Verdict.PASS: "Every check held and every figure meets its limit. A figure from patients' "
        f"photos also rests on at least {GROUPS_FOR_A_VERDICT} groups that have the surface, in "
        "labels made by people. The figure is judged, not its interval.",
        Verdict.FAIL: "A check did not hold, a figure with enough evidence misses its limit, or "
        "the requirement's trace is broken.",
        Verdict.INSUFFICIENT: "There are too few groups, the labels are model-labelled, or the "
        "data have a fault. The figure is shown with whether it meets the limit.",
        Verdict.NOT_RUN: "The data or the capability was missing, or the API cannot show it.",
    }
    yield Grid((), list(meanings.items()), (20, 85))
    yield Text(
        "Overlap is averaged over the photos that have the surface. A false alarm is a photo "
        "without it in which the device marked any of it. A refused photo scores 0, and counts as "
        "a false alarm where the surface is absent. Pixel AUC is taken over the labelled region "
        "and a margin as wide as the radius of a disc of its area, since background would "
        f"inflate it. Intervals come from {RESAMPLES:,} seeded resamples of whole groups, and need "
        f"{GROUPS_FOR_AN_INTERVAL} groups. Several annotators are joined by the "
        f"{report.run.consensus} rule; one who skipped a photo has no vote on it."
    )
