"""An assessment as a table."""

from rich import box
from rich.table import Column, Table

from woundgauge.cli.output import console
from woundgauge.v1 import common_pb2, scale_pb2
from woundgauge.v1 import quantification_pb2 as pb

_DENOMINATORS = {
    pb.DENOMINATOR_BED: "of bed",
    pb.DENOMINATOR_BED_AND_PERIWOUND: "of bed + around",
    pb.DENOMINATOR_PHOTO: "of photo",
}


def print_assessment(name: str, response: pb.QuantifyResponse) -> None:
    screen = console()
    screen.print(f"{name}: {response.summary}", style="bold")
    if response.wounds or _signs_seen(response):
        screen.print(_table(response), soft_wrap=False)
        # Without a wound, only the signs were looked for, and only they have a share.
        sought = (each for each in response.surfaces if each.HasField("share_percent"))
        if unseen := [surface.name for surface in sought if not surface.area_px]:
            screen.print(f"  Looked for and not seen: {', '.join(unseen)}")
    if response.quality.HasField("problem"):
        screen.print(f"  Tissues not assessed: {response.quality.problem.message}")
    if response.HasField("scale"):
        source = scale_pb2.ScaleSource.Name(response.scale.source).removeprefix("SCALE_SOURCE_")
        tilt = "corrected" if response.scale.tilt_corrected else "not corrected"
        screen.print(f"  Scale: {source.lower().replace('_', ' ')}, {tilt} for tilt")


def evidence_name(evidence: int) -> str:
    return common_pb2.Evidence.Name(evidence).removeprefix("EVIDENCE_").lower().replace("_", " ")


def _table(response: pb.QuantifyResponse) -> Table:
    scaled = response.HasField("scale")
    area = Column("Area cm²" if scaled else "Area px", justify="right", no_wrap=True)
    table = Table("Wound", "Surface", area, "Size or share", "Evidence", box=box.SIMPLE_HEAD)
    for wound in response.wounds:
        number = f"{wound.number}{' cut off' * wound.cut_off}"
        for surface in (wound.bed, *(seen for seen in wound.surfaces if seen.area_px)):
            table.add_row(number, *_row(surface))
            number = ""
        if wound.undetermined_percent >= 0.5:
            table.add_row("", "undetermined", "", f"{wound.undetermined_percent:.0f}% of bed")
    for sign in _signs_seen(response):
        table.add_row("-" + " cut off" * sign.cut_off, *_row(sign))
    return table


def _signs_seen(response: pb.QuantifyResponse) -> list[pb.Surface]:
    return [s for s in response.surfaces if s.share_of == pb.DENOMINATOR_PHOTO and s.area_px]


def _row(surface: pb.Surface) -> tuple[str, ...]:
    return surface.name, _area(surface), _detail(surface), evidence_name(surface.evidence)


def _area(surface: pb.Surface) -> str:
    if not surface.HasField("area_cm2"):
        return f"{surface.area_px:,.0f}{' px' * (surface.share_of == pb.DENOMINATOR_PHOTO)}"
    spread = f" ± {surface.area_uncertainty_cm2:.2f}" * surface.HasField("area_uncertainty_cm2")
    return f"{surface.area_cm2:.2f}{spread}"


def _detail(surface: pb.Surface) -> str:
    if surface.HasField("share_percent"):
        share = f"{surface.share_percent:.0f}" if surface.share_percent >= 1 else "<1"
        return f"{share}% {_DENOMINATORS[surface.share_of]}"
    if surface.HasField("length_cm"):
        size = f"{surface.length_cm:.1f} x {surface.width_cm:.1f} cm"
        return f"{size}, perimeter {surface.perimeter_cm:.1f}"
    return ""
