"""Steps about which photos the device takes, and how it refuses the others."""

import struct
from collections import Counter
from collections.abc import Callable
from math import comb

import cv2
import numpy as np
from pytest_bdd import given, parsers, then, when

from woundgauge import Client, WoundgaugeError
from woundgauge.arrays import Pixels
from woundgauge.photo import decode_photo
from woundgauge.surfaces import WOUND
from woundgauge.v1.device_pb2 import Limits
from woundgauge.v1.quantification_pb2 import FINDING_NO_OPEN_WOUND_FOUND
from woundgauge_verification.datasets import Case, Label
from woundgauge_verification.metrics import estimates
from woundgauge_verification.metrics.counts import count, metric
from woundgauge_verification.metrics.skin_tone import BANDS
from woundgauge_verification.protocols import scenes
from woundgauge_verification.protocols.bench import Bench, answer
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.sample import Sample
from woundgauge_verification.protocols.scenes import scene, scene_pixels
from woundgauge_verification.protocols.scoring import CaseScore, Outcome, encoded, found_mask
from woundgauge_verification.protocols.steps.accuracy import names_in

_FORMAT_SIDE = 512


def _padded(size: int) -> bytes:
    return scene().jpeg.ljust(size, b"\0")


def _of_pixels(count: int) -> bytes:
    """A real JPEG of nearly `count` pixels, and no more."""
    large = cv2.resize(scene_pixels()[..., ::-1], (12000, count // 12000), None, 0, 0, 0)
    return cv2.imencode(".jpg", large)[1].tobytes()


def _claiming_pixels(count: int) -> bytes:
    """A small JPEG whose header says that it has over `count` pixels."""
    jpeg = bytearray(scene().jpeg)
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, count // 12000 + 1, 12000)
    return bytes(jpeg)


def _of_side(side: int) -> bytes:
    square = scene_pixels()[:, : len(scene_pixels())]
    return encoded(cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA))


def _changed(change: Callable[[Pixels], Pixels]) -> Callable[[Limits], bytes]:
    return lambda _: encoded(change(scene_pixels()), "JPEG", quality=90)


_FILES: dict[str, Callable[[Limits], bytes]] = {
    "an empty file": lambda _: b"",
    "a text file": lambda _: b"This is not a picture.\n" * 20,
    "half of a JPEG": lambda _: scene().jpeg[: len(scene().jpeg) // 2],
    "half of a PNG": lambda _: (png := _of_side(256))[: len(png) // 2],
    "a photo of the most bytes": lambda limits: _padded(limits.max_photo_bytes),
    "a photo of one byte more": lambda limits: _padded(limits.max_photo_bytes + 1),
    "a photo of the most pixels": lambda limits: _of_pixels(limits.max_photo_pixels),
    "a photo of one row more": lambda limits: _claiming_pixels(limits.max_photo_pixels),
    "a photo of the least side": lambda limits: _of_side(limits.min_photo_side_px),
    "a photo of one pixel less": lambda limits: _of_side(limits.min_photo_side_px - 1),
    "a very dark photo": _changed(lambda pixels: pixels // 16),
    "a burnt-out photo": _changed(lambda pixels: cv2.convertScaleAbs(pixels, alpha=3, beta=150)),
    "a very blurred photo": _changed(lambda pixels: cv2.blur(cv2.blur(pixels, (91, 91)), (91, 91))),
    "a photo of blue cloth": _changed(lambda pixels: pixels[..., 1:2] // np.array([3, 2, 1], "u1")),
}


@when(
    parsers.parse("the caller sends {file}, made from a synthetic scene"), target_fixture="outcome"
)
def send_file(bench: Bench, file: str) -> Outcome:
    return answer(bench.client.quantify, _FILES[file](bench.device.limits))


@then(parsers.parse("the photo is refused with {code:S} and {reason:S}, and a message"))
def refused(record: Record, outcome: Outcome, code: str, reason: str) -> None:
    if isinstance(outcome, WoundgaugeError):
        got = f"{outcome.code} {outcome.reason}"
        record.expect(got == f"{code} {reason}" and outcome.message, f"{code} {reason}")
        record.note(f"{got}: {outcome.message}")
    else:
        record.expect(False, f"{code} {reason}, not a measurement")


@then("the photo is assessed")
def assessed(record: Record, outcome: Outcome) -> None:
    record.expect(not isinstance(outcome, WoundgaugeError), "The photo is assessed.")
    if isinstance(outcome, WoundgaugeError):
        record.note(outcome.message)


@then("the limits that the device states meet those required")
def limits_stated(bench: Bench, record: Record) -> None:
    limits = bench.device.limits
    record.judge("megabytes", "Largest file in MB", limits.max_photo_bytes / 2**20)
    record.judge("megapixels", "Largest photo in megapixels", limits.max_photo_pixels / 1e6)
    record.judge("least_side_px", "Least side in pixels", limits.min_photo_side_px)


@given("the photo that the device outlines best, or else a synthetic one", target_fixture="pixels")
def best_photo(bench: Bench, record: Record) -> Pixels:
    sample = Sample(WOUND, [case for case in bench.scores if WOUND in case.surfaces]).positives
    if not sample.cases:
        record.note("The photo is synthetic.")
        return scene_pixels()
    best = sample.cases[np.argmax(metric("IoU", sample.counts))]
    assert best.case.image
    record.note(f"The photo is {best.name}: a clear wound, so that decoding is what is tested.")
    return decode_photo(best.case.image.read_bytes(), _FORMAT_SIDE).pixels


def _overlaps(client: Client, pixels: Pixels, files: dict[str, bytes]) -> dict[str, float]:
    """The IoU of each file's wound with that of `pixels` as a plain PNG."""
    plain = found_mask(client.quantify(encoded(pixels), include_masks=True))
    assert plain is not None
    overlaps = {}
    for name, file in files.items():
        found = found_mask(answer(client.quantify, file, include_masks=True))
        found = found if found is not None and found.shape == plain.shape else None
        counts = count(Label(plain, np.ones_like(plain)), found)
        overlaps[name] = float(np.nan_to_num(metric("IoU", counts)))
    return overlaps


@then(parsers.parse("in each {way:S}, its wound overlaps that of a plain PNG by the limit"))
def same_wound(client: Client, record: Record, pixels: Pixels, way: str) -> None:
    saved = {"format": scenes.in_each_format, "orientation": scenes.in_each_orientation}[way]
    overlaps = _overlaps(client, pixels, saved(pixels))
    if way == "format":
        reduced, file = scenes.with_a_palette(pixels)
        overlaps |= _overlaps(client, reduced, {"palette PNG, against its own 256 colours": file})
    record.table(f"IoU with the plain PNG's wound, by {way}", ("File", "IoU"), overlaps.items())
    record.judge("least_iou", f"Least IoU of any {way}", min(overlaps.values()))


@then("reduced to a palette PNG, its wound overlaps that of the full-colour PNG by the limit")
def same_wound_in_fewer_colours(client: Client, record: Record, pixels: Pixels) -> None:
    overlaps = _overlaps(client, pixels, {"palette": scenes.with_a_palette(pixels)[1]})
    record.judge("iou", "IoU with the full-colour photo's wound", overlaps["palette"])


@given(parsers.parse("the device's replies to the photos of {datasets}"), target_fixture="replies")
def replies_of(bench: Bench, record: Record, datasets: str) -> list[CaseScore]:
    names = [bench.dataset(name).name for name in names_in(datasets)]
    replies = [case for case in bench.scores if case.dataset.name in names]
    if not replies:
        record.not_run(f"These datasets have no photo in the {bench.split} split.")
    return replies


@then("no labelled photo makes the device fail")
def never_fails(bench: Bench, record: Record) -> None:
    outcomes = ((case.name, case.outcome) for case in bench.scores)
    failed = {
        name for name, o in outcomes if isinstance(o, WoundgaugeError) and o.code == "INTERNAL"
    }
    record.expect(not failed, "Each photo is assessed, or refused for a stated cause.")
    if failed:
        record.note(f"The device failed on {', '.join(sorted(failed))}.")


def _refusal_rate(replies: list[CaseScore]) -> estimates.Estimate:
    return estimates.rate([bool(r.refusal) for r in replies], [r.case.group for r in replies])


@then("the share that is refused meets the limit")
def few_refused(record: Record, replies: list[CaseScore]) -> None:
    record.judge("refused", "Share of photos refused", _refusal_rate(replies))
    for reason, times in Counter(reply.refusal for reply in replies if reply.refusal).items():
        record.note(f"{reason}: {times} of {len(replies)}")


@then("no band of skin tone is refused more often than chance explains")
def no_band_singled_out(record: Record, replies: list[CaseScore]) -> None:
    total, refusals, rows = len(replies), sum(bool(reply.refusal) for reply in replies), []
    for band in BANDS:
        if own := [reply for reply in replies if reply.skin_tone == band]:
            seen, size = sum(bool(reply.refusal) for reply in own), len(own)
            # Fisher's exact test, one-sided.
            ways = (
                comb(size, k) * comb(total - size, refusals - k) for k in range(seen, refusals + 1)
            )
            rows.append((band, size, seen, _refusal_rate(own), sum(ways) / comb(total, refusals)))
    record.table("Refusals by skin tone", ("Band", "Photos", "Refused", "Rate", "p"), rows)
    record.judge("least_p", "Least p of any skin-tone band", min(row[-1] for row in rows))


@given(parsers.parse("the crops that people labelled {label:S}"), target_fixture="crops")
def crops_labelled(bench: Bench, record: Record, label: str) -> list[Case]:
    crops = [
        case
        for dataset in bench.datasets.values()
        for case in bench.cases(dataset)
        if label in (dataset.class_of(case), case.columns.get("label")) and dataset.by_people(case)
    ]
    if not crops:
        record.not_run(f"The {bench.split} split has no crop labelled {label}.")
    return crops


@then(parsers.re("the share that gives no wound(?P<lenient>| or a refusal) meets the limit"))
def no_wound_found(bench: Bench, record: Record, crops: list[Case], lenient: str) -> None:
    def finding(case: Case) -> int | None:
        assert case.image
        outcome = answer(bench.client.quantify, case.image.read_bytes())
        return None if isinstance(outcome, WoundgaugeError) else outcome.finding

    findings = bench.each(finding, crops)
    right = [f == FINDING_NO_OPEN_WOUND_FOUND or (f is None and bool(lenient)) for f in findings]
    share = estimates.rate(right, [case.group for case in crops])
    record.judge("no_wound", f"Share with no wound{lenient}", share)
    record.note(f"The device refused {findings.count(None)} of {len(crops)}.")
