"""Steps on how the models are served."""

import io
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from PIL import Image
from pytest_bdd import given, then

from woundgauge import Client, WoundgaugeError
from woundgauge.arrays import Pixels
from woundgauge.phantom import draw_phantom
from woundgauge_verification.protocols.bench import Bench, answer
from woundgauge_verification.protocols.record import Record

_PHOTOS_A_DATASET = 2


@dataclass(frozen=True)
class Agreement:
    ious: list[float]  # for each surface that either side found
    score_gap: float
    ulcer_gap: float | None  # None without a classifier


def agreement(first: Client, second: Client, photo: bytes) -> Agreement:
    replies = [
        client.quantify(photo, include_masks=True, include_probabilities=True)
        for client in (first, second)
    ]
    ious, score_gap, ulcer_gap = [], 0.0, None
    for pair in zip(*([reply.wound, *reply.surfaces] for reply in replies), strict=True):
        ours, theirs = (_pixels(surface.mask_png) > 0 for surface in pair)
        if union := (ours | theirs).sum():
            ious.append(float((ours & theirs).sum() / union))
        scores = [_pixels(surface.probability_png) / 65535 for surface in pair]
        score_gap = max(score_gap, float(np.abs(scores[0] - scores[1]).max()))
    if second.describe().ulcer_evidence:
        ulcers = [client.classify(photo).ulcer_probability for client in (first, second)]
        ulcer_gap = abs(ulcers[0] - ulcers[1])
    return Agreement(ious, score_gap, ulcer_gap)


def _pixels(png: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(png)))


def _phantoms(count: int) -> list[bytes]:
    return [
        draw_phantom(size=(480, 360), wound_radius_mm=12 + 3 * n, seed=n).jpeg for n in range(count)
    ]


@then("four callers at once each get the answer that their photo gets alone")
def own_answers(client: Client, record: Record) -> None:
    photos = _phantoms(4)
    alone = [client.quantify(photo).wound.area_px for photo in photos]
    record.expect(len(set(alone)) == len(photos), "the photos' wounds differ in size")

    def is_own(turn: int) -> bool:
        number, identifier = turn % len(photos), f"turn-{turn}"
        reply = client.quantify(photos[number], request_id=identifier)
        same = math.isclose(reply.wound.area_px, alone[number], rel_tol=0.005)
        return same and reply.request_id == identifier

    with ThreadPoolExecutor(len(photos)) as pool:
        record.expect(all(pool.map(is_own, range(16))), "each of 16 replies is its caller's")


@given("the server runs its models on a GPU")
def on_gpu(bench: Bench, record: Record) -> None:
    if bench.device.backend != "triton-gpu":
        record.not_run("The server does not run its models on a GPU.")


@then("the server's answers agree with the embedded backend's, by the limits")
def same_as_embedded(bench: Bench, record: Record) -> None:
    photos = _phantoms(2)
    for dataset in bench.datasets.values():
        cases = bench.cases(dataset)[:_PHOTOS_A_DATASET]
        photos += [case.image.read_bytes() for case in cases if case.image]
    with Client() as embedded:
        about = embedded.describe()
        if (about.backend, about.bundle_digest) != ("embedded", bench.device.bundle_digest):
            record.not_run("The server's bundle is not the embedded one; set WOUNDGAUGE_BUNDLE.")
        usable = [
            p for p in photos if not isinstance(answer(embedded.quantify, p), WoundgaugeError)
        ]
        found = bench.each(lambda photo: agreement(bench.client, embedded, photo), usable)
    record.note(
        f"{len(found)} photos, two of them synthetic, on the {bench.device.backend} backend."
    )
    ious = [iou for each in found for iou in each.ious]
    record.judge("mask_iou", "Lowest mask IoU", min(ious, default=math.nan))
    gaps = [max(each.score_gap, each.ulcer_gap or 0) for each in found]
    record.judge("probability_gap", "Largest gap in a probability", max(gaps))
