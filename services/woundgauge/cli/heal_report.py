"""A healing assessment, for a person at a terminal."""

from collections.abc import Iterator

from rich import box
from rich.table import Table

from woundgauge.cli.output import console
from woundgauge.v1 import common_pb2
from woundgauge.v1 import healing_pb2 as pb

_TO_CONFIRM = "*"


def print_healing(response: pb.AssessHealingResponse) -> None:
    screen = console()
    screen.print(response.advice.summary, style="bold")
    for line in _rules(response.advice):
        screen.print(line)
    if response.HasField("provisional_advice"):
        names = ", ".join(response.visits[-1].to_confirm)
        screen.print(f"If the device's findings are confirmed ({names}):")
        screen.print(f"  {response.provisional_advice.summary}")
    screen.print(f"\n{response.trend.summary}", style="bold")
    for line in _trend(response.trend):
        screen.print(f"  {line}")
    headings = ("Visit", "Size", "Granulation", "New skin", "PUSH size + exudate + tissue")
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for visit in response.visits:
        table.add_row(visit.time, _size(visit), *_tissues(visit), _push(visit))
    screen.print(table, soft_wrap=False)
    if any(visit.to_confirm for visit in response.visits):
        screen.print(f"{_TO_CONFIRM} Investigational: a clinician must confirm it. ? Unknown.")
    for flag in response.flags:
        screen.print(f"Note: {flag.message}" + f" ({', '.join(flag.times)})" * bool(flag.times))
    if response.missing:
        screen.print("Please supply (visits count from 0, in the order given):")
        screen.print("\n".join(f"  {field}" for field in response.missing))
    screen.print(
        f"Rule table {response.advice.rules_version} awaits a clinician's approval. "
        "Not a cleared medical device."
    )


def _rules(advice: pb.Advice) -> Iterator[str]:
    for rule in advice.rules:
        yield f"  {rule.id}: {rule.text}{_TO_CONFIRM * rule.provisional}"


def _mark(*evidences: int) -> str:
    return _TO_CONFIRM * (common_pb2.EVIDENCE_INVESTIGATIONAL in evidences)


def _reduction(reduction: pb.Reduction) -> str:
    return f"{reduction.percent:.1f}% ({reduction.low_percent:.0f} to {reduction.high_percent:.0f})"


def _trend(trend: pb.Trend) -> Iterator[str]:
    size = trend.size
    if trend.HasField("size"):
        measure = "Area" if size.measure == pb.SIZE_MEASURE_AREA else "Length x width"
        reduction = _reduction(size.area_reduction) + _mark(size.evidence)
        yield f"{measure} reduction since {size.points[0].time}: {reduction}"
    if size.HasField("four_week"):
        check = size.four_week
        yield (
            f"At four weeks: {_reduction(check.reduction)}, "
            f"{'FLAGGED, under' if check.flagged else 'meets'} the target of "
            f"{check.target_percent:.0f}%{', within the error' * check.within_error}"
        )
    if size.HasField("edge_advance_mm_per_week"):
        yield f"Edge advance: {size.edge_advance_mm_per_week:.2f} mm a week"
    if size.HasField("projected_closing"):
        closing = size.projected_closing
        yield f"Projected closing: {closing.date} ({closing.earliest} to {closing.latest})"
    for tissue in trend.tissues:
        if tissue.first_percent or tissue.latest_percent:
            shares = f"{tissue.first_percent:.0f}% to {tissue.latest_percent:.0f}%"
            shares += _mark(tissue.evidence)
            yield f"{tissue.name.capitalize()} since {tissue.since}: {shares}"


def _size(visit: pb.VisitAssessment) -> str:
    size = visit.size
    if not visit.HasField("size"):
        return "closed" if visit.closed else "?"
    if size.HasField("area_cm2"):
        text = f"{size.area_cm2:.2f} cm²" + f" ± {size.error_percent:.0f}%" * (not size.cut_off)
    elif size.HasField("head_to_toe_cm"):
        text = f"{size.head_to_toe_cm:.1f} x {size.side_to_side_cm:.1f} cm"
    else:
        text = f"{size.length_cm:.1f} x {size.width_cm:.1f} cm"
    return "at least " * size.cut_off + text + _mark(size.evidence)


def _tissues(visit: pb.VisitAssessment) -> tuple[str, str]:
    marks = {tissue.name: _mark(tissue.evidence, tissue.share_evidence) for tissue in visit.tissues}
    ratio = new_skin = "?"
    if visit.HasField("granulation_ratio"):
        ratio = f"{visit.granulation_ratio:.0%}{marks['granulation']}"
    if visit.HasField("reepithelialisation_seen"):
        new_skin = ("seen" if visit.reepithelialisation_seen else "not seen") + marks["epithelial"]
    return ratio, new_skin


def _push(visit: pb.VisitAssessment) -> str:
    def points(name: str) -> str:
        for push, mark in ((visit.push, ""), (visit.provisional_push, _TO_CONFIRM)):
            if push.HasField(name):
                return f"{getattr(push, name)}{mark}"
        return "?"

    parts = (points(f"{part}_points") for part in ("size", "exudate", "tissue"))
    return f"{' + '.join(parts)} = {points('total')}"
