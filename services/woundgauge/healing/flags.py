"""What limits an assessment, for the reader to weigh."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from woundgauge.healing.curve import Curve
from woundgauge.healing.observation import Observation
from woundgauge.healing.visits import Course


@dataclass(frozen=True)
class Flag:
    reason: str
    message: str
    times: list[str]


def _sized_by_photo(seen: Observation) -> bool:
    return bool(seen.reading and seen.reading.wounds and not (seen.closed or seen.visit.by_hand))


_OF_VISITS: dict[str, tuple[str, Callable[[Observation], object]]] = {
    "CLOSURE_UNCONFIRMED": (
        "No open wound was found. It may have been missed: say whether the wound has closed.",
        lambda seen: seen.may_have_closed,
    ),
    "WOUND_NOT_FOUND": (
        "The device found no wound where the clinician sees one.",
        lambda seen: seen.reading and not seen.reading.wounds and seen.is_open,
    ),
    "CLOSED_BUT_WOUND_FOUND": (
        "The device found an open wound in the photo. The clinician's finding of closure stands.",
        lambda seen: seen.closed and seen.reading and seen.reading.wounds,
    ),
    "WOUND_NOT_PICKED": (
        "The photo has several wounds. Pick the one to follow.",
        lambda seen: seen.needs_a_pick,
    ),
    "NO_SCALE": (
        "The photo has no scale, so it gives no size.",
        lambda seen: _sized_by_photo(seen) and seen.reading and not seen.reading.scale_source,
    ),
    "CUT_OFF": (
        "The wound is cut off by the frame, so its size is a lower bound and no part of a trend.",
        lambda seen: _sized_by_photo(seen) and seen.reading and seen.reading.cut_off,
    ),
    "OUTLINE_INVESTIGATIONAL": (
        "The outline is investigational: size and trend are provisional until it is confirmed.",
        lambda seen: seen.size and seen.size.evidence == "investigational",
    ),
}


def flags(course: Course, visits: list[Observation], curve: Curve | None) -> Iterator[Flag]:
    for reason, (message, applies) in _OF_VISITS.items():
        if times := [str(seen.visit.time) for seen in visits if applies(seen)]:
            yield Flag(reason, message, times)
    if len({seen.reading.bundle_digest for seen in visits if seen.reading}) > 1:
        message = "Different bundles measured these visits, so part of a change may be theirs."
        yield Flag("BUNDLES_DIFFER", message, [])
    if curve:
        used = {point.seen.index for point in curve.points}
        if times := [str(seen.visit.time) for seen in visits if seen.index not in used]:
            yield Flag("VISITS_LEFT_OUT", "These visits are not in the size trend.", times)
        if len({_method(point.seen) for point in curve.points if point.cm2}) > 1:
            message = (
                "The sizes were measured in different ways, so part of a change may be theirs."
            )
            yield Flag("METHODS_DIFFER", message, [])
    if any(seen.closed for seen in visits) and visits[-1].is_open:
        yield Flag("REOPENED", "The wound had closed. Its trend starts after that.", [])
    if course.aetiology not in (None, "pressure"):
        yield Flag("PUSH_NOT_VALIDATED", "PUSH is validated for pressure injuries only.", [])


def _method(seen: Observation) -> tuple[str | None, bool] | None:
    if seen.visit.by_hand or not seen.reading or not seen.reading.size:
        return None
    return seen.reading.scale_source, seen.reading.size.evidence == "caller_supplied"
