"""Synthetic series: a real wound, resized by a known amount and photographed again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from woundgauge import Client, WoundgaugeError
from woundgauge.arrays import Floats, Mask, Pixels
from woundgauge.photo import decode_photo
from woundgauge.surfaces import WOUND
from woundgauge.v1.healing_pb2 import Verdict
from woundgauge.v1.quantification_pb2 import QuantifyResponse
from woundgauge_verification.datasets import Case
from woundgauge_verification.protocols.bench import Bench, answer
from woundgauge_verification.protocols.scoring import encoded
from woundgauge_verification.protocols.visits import Fields, day

MOST_TILT_DEGREES = 20
_MM_PER_PIXEL = 0.2  # the photos have no scale; any one serves, since only ratios are judged
_LONG_SIDE = 960
_MOST_GROWTH = 2


@dataclass(frozen=True)
class RealWound:
    case: Case
    pixels: Pixels
    mask: Mask


def real_wounds(bench: Bench, count: int) -> list[RealWound]:
    """Chosen by their labels alone: one a group, alone in its photo, and with room to double."""
    return list(islice(_eligible(bench), count))


def verdicts(
    client: Client, wound: RealWound, factors: Sequence[float], seed: int
) -> dict[float, str]:
    """For each factor: the verdict four weeks on, when the area is that many times the first."""
    rng, found = default_rng(seed), {}
    first = visit(client, wound, 1, rng)
    for factor in factors:
        later = visit(client, wound, factor, rng)
        found[factor] = "not measured"
        if first and later:
            visits = [first | {"time": day(0)}, later | {"time": day(28)}]
            verdict = client.assess_healing(visits=visits).trend.verdict
            found[factor] = Verdict.Name(verdict).removeprefix("VERDICT_").lower().replace("_", " ")
    return found


def visit(client: Client, wound: RealWound, factor: float, rng: Generator) -> Fields | None:
    """None if the device refused the photo or missed the wound."""
    jpeg, mask, zoom = photographed(wound, factor, rng)
    reply = answer(client.quantify, jpeg, scale={"mm_per_pixel": _MM_PER_PIXEL / zoom})
    if isinstance(reply, WoundgaugeError) or not (number := _picked(reply, mask)):
        return None
    return {"earlier_reply": reply, "wound_number": number}


def photographed(wound: RealWound, factor: float, rng: Generator) -> tuple[bytes, Mask, float]:
    """The photo, its true mask, and how much nearer the camera is. The tilt is not made known."""
    size, zoom = np.array(wound.mask.shape[::-1]), rng.uniform(0.85, 1.15)
    centre, radius = _circle(wound.mask)
    camera = _camera(centre, zoom, 1.2 * size.max(), rng)
    corners = cv2.perspectiveTransform(
        np.array([[[0.0, 0], [1, 0], [0, 1], [1, 1]]]) * size, camera
    )[0]
    canvas = np.ptp(corners, axis=0).astype(int)
    grid = np.dstack(np.meshgrid(*map(np.arange, canvas))) + corners.min(axis=0)
    offsets = cv2.perspectiveTransform(grid, np.linalg.inv(camera)) - centre
    # The wound is scaled evenly, and the skin around it takes up the difference.
    away = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
    shift = np.interp(
        away, [0, factor**0.5 * radius, 3 * radius], [0, (1 - factor**0.5) * radius, 0]
    )
    source = (centre + offsets * (1 + shift / away)).astype(np.float32)
    pixels = cv2.remap(wound.pixels, source[..., 0], source[..., 1], cv2.INTER_CUBIC)
    mask = cv2.remap(wound.mask * np.float32(1), source[..., 0], source[..., 1], cv2.INTER_LINEAR)
    shading = 1 + (grid / canvas.max()) @ rng.uniform(-0.2, 0.2, (2, 1))
    light = rng.uniform(0.8, 1.15) * rng.uniform(0.95, 1.05, 3) * shading
    lit = (pixels * light).clip(0, 255).astype(np.uint8)
    return encoded(lit, "JPEG", quality=90), mask > 0.5, zoom


def _camera(centre: Floats, zoom: float, focal_pixels: float, rng: Generator) -> Floats:
    """A pinhole camera that is aimed at the wound, turned and tilted."""
    azimuth = rng.uniform(0, 2 * np.pi)
    axis = np.array([np.cos(azimuth), np.sin(azimuth), 0])
    tilt = cv2.Rodrigues(axis * np.radians(rng.uniform(0, MOST_TILT_DEGREES)))[0]
    turn = cv2.Rodrigues(np.radians([0, 0, rng.uniform(-10, 10) + 90 * rng.integers(4)]))[0]
    pose = np.column_stack([(turn @ tilt)[:, :2], (0, 0, focal_pixels / zoom)])
    aim = np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, 1]])
    return np.asarray(np.diag([focal_pixels, focal_pixels, 1]) @ pose @ aim)


def _circle(mask: Mask) -> tuple[Floats, float]:
    centre, radius = cv2.minEnclosingCircle(cv2.findNonZero(mask.astype(np.uint8)))
    return np.array(centre), radius + 2


def _picked(reply: QuantifyResponse, truth: Mask) -> int | None:
    """As a clinician would: the outline that covers the most of the wound."""
    covered = {}
    for wound in reply.wounds:
        edges = [
            np.array([(p.x, p.y) for p in part.points], np.int32) for part in wound.bed.outline
        ]
        covered[wound.number] = cv2.fillPoly(np.zeros(truth.shape, np.uint8), edges, 1)[truth].sum()
    return max(covered, key=covered.__getitem__) if any(covered.values()) else None


def _eligible(bench: Bench) -> Iterator[RealWound]:
    cases = [
        (dataset, case)
        for _, dataset in sorted(bench.datasets.items())
        if WOUND in dataset.description.surfaces and not dataset.description.needs_outline
        for case in bench.cases(dataset)
        if dataset.by_people(case)
    ]
    groups = set()
    for place in default_rng(0).permutation(len(cases)):
        dataset, case = cases[place]
        label = None if case.group in groups else dataset.reference(case).get(WOUND)
        if label and case.image and _is_alone_with_room(label.present):
            groups.add(case.group)
            pixels = decode_photo(case.image.read_bytes(), _LONG_SIDE).pixels
            mask = cv2.resize(label.present * np.float32(1), pixels.shape[1::-1]) > 0.5
            yield RealWound(case, pixels, mask)


def _is_alone_with_room(mask: Mask) -> bool:
    if cv2.connectedComponents(mask.astype(np.uint8))[0] != 2:
        return False
    centre, _ = _circle(mask)
    grown = centre + (np.argwhere(mask)[:, ::-1] - centre) * _MOST_GROWTH**0.5
    return bool((grown > 4).all() and (grown < np.array(mask.shape[::-1]) - 4).all())
