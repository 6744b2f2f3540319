"""The classifier's replies to photos whose truth is known, and the figures made of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from woundgauge import WoundgaugeError
from woundgauge.arrays import Mask
from woundgauge.photo import decode_photo
from woundgauge.surfaces import WOUND
from woundgauge.v1.dfu_pb2 import ULCER_FINDING_ULCER, ClassifyResponse
from woundgauge_verification.datasets import Case
from woundgauge_verification.datasets.wound_free import Square, fixed_crops
from woundgauge_verification.metrics import estimates
from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.protocols.bench import Bench, answer
from woundgauge_verification.protocols.scoring import encoded


@dataclass(frozen=True)
class Classified:
    name: str
    case: Case
    ulcer: bool
    photo: bytes
    reply: ClassifyResponse | None  # None for a refused photo, which always counts as wrong
    wound: Mask | None = None

    @property
    def probability(self) -> float:
        return self.reply.ulcer_probability if self.reply else float(not self.ulcer)

    @property
    def right(self) -> bool:
        return self.reply is not None and (self.reply.finding == ULCER_FINDING_ULCER) == self.ulcer


def auc(sample: Sequence[Classified], score: Callable[[Classified], float]) -> Estimate:
    truth, groups = [each.ulcer for each in sample], [each.case.group for each in sample]
    return estimates.auc([*map(score, sample)], truth, groups)


def right_share(sample: Sequence[Classified], ulcer: bool) -> Estimate:
    """Recall among the ulcers, or specificity among the others."""
    part = [each for each in sample if each.ulcer == ulcer]
    return estimates.rate([each.right for each in part], [each.case.group for each in part])


@cache
def patches(bench: Bench, name: str) -> list[Classified]:
    dataset = bench.dataset(name)
    cases = [c for c in _labelled(bench, name) if dataset.class_of(c) in ("ulcer", "healthy")]
    return bench.each(
        lambda case: _send(bench, case.id, case, dataset.class_of(case) == "ulcer", _file(case)),
        cases,
    )


@cache
def whole_photos(bench: Bench, name: str) -> list[Classified]:
    dataset = bench.dataset(name)

    def send(case: Case) -> Classified | None:
        if (label := dataset.reference(case, bench.rule).get(WOUND)) is None:
            return None
        return _send(bench, case.id, case, bool(label.present.any()), _file(case), label.present)

    return [*filter(None, bench.each(send, _labelled(bench, name)))]


def wound_free_crops(bench: Bench, name: str, enlarged: int = 1) -> list[Classified]:
    def send(item: tuple[Case, Square]) -> Classified:
        case, crop = item
        pixels = crop.of(decode_photo(_file(case)).pixels)
        pixels = cv2.resize(pixels, None, fx=enlarged, fy=enlarged, interpolation=cv2.INTER_CUBIC)
        photo = encoded(np.ascontiguousarray(pixels), "JPEG", quality=95)
        return _send(bench, f"{case.id} at {crop.left}, {crop.top}", case, False, photo)

    cases = _labelled(bench, name)
    return bench.each(send, [(case, crop) for case in cases for crop in fixed_crops(name, case.id)])


def _labelled(bench: Bench, name: str) -> list[Case]:
    """A model's labels are no evidence."""
    dataset = bench.dataset(name)
    return [case for case in bench.cases(dataset) if dataset.by_people(case)]


def _file(case: Case) -> bytes:
    assert case.image
    return case.image.read_bytes()


def _send(
    bench: Bench, name: str, case: Case, ulcer: bool, photo: bytes, wound: Mask | None = None
) -> Classified:
    reply = answer(bench.client.classify, photo)
    answered = None if isinstance(reply, WoundgaugeError) else reply
    return Classified(name, case, ulcer, photo, answered, wound)
