"""The tables, plots and pictures behind an accuracy figure."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cv2
import numpy as np

from woundgauge.photo import decode_photo
from woundgauge_verification.datasets.consensus import Rule
from woundgauge_verification.datasets.label import resize_mask
from woundgauge_verification.metrics import estimates
from woundgauge_verification.metrics.counts import METRICS, Counts, metric
from woundgauge_verification.metrics.skin_tone import BANDS
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.sample import Sample
from woundgauge_verification.protocols.scoring import CaseScore, encoded
from woundgauge_verification.results import Series

_SIZES = {"under 1%": 0.01, "1 to 5%": 0.05, "5 to 20%": 0.2, "over 20%": np.inf}
_WORST_CASES = 4
_PICTURE_SIDE = 360
_REFERENCE_COLOUR, _DEVICE_COLOUR = (0, 255, 0), (0, 200, 255)


def record_metrics(record: Record, sample: Sample) -> None:
    rows = [(name, sample.mean(name), sample.pooled(name)) for name in METRICS]
    rows.append(("pixel AUC", sample.mean_auc(), sample.pooled_auc()))
    columns = ("Metric", "Mean of cases that have it", "Pooled pixels")
    record.table(f"Metrics for {sample.surface}", columns, rows)
    distances = [score.distance_px for score in sample.scores]
    title = "Mean distance between edges in pixels, where it was found"
    record.measure(title, estimates.mean(distances, sample.groups))
    lenient = np.nan_to_num(metric("IoU", sample.counts), nan=1)
    lenient[[bool(case.refusal) for case in sample.cases]] = 0
    title = "For comparison only: mean IoU if empty against empty scored 1"
    record.measure(title, estimates.mean(lenient, sample.groups))


def record_cases(record: Record, sample: Sample) -> None:
    record.cases(
        ("case", "group", "skin_tone", "refusal", *Counts._fields, "pixel_auc", "distance_px"),
        (
            (
                case.name,
                case.case.group,
                case.skin_tone,
                case.refusal,
                *s.counts,
                s.auc,
                s.distance_px,
            )
            for case, s in zip(sample.cases, sample.scores, strict=True)
        ),
    )


def record_subgroups(record: Record, sample: Sample) -> None:
    def size_of(case: CaseScore) -> str:
        return next(name for name, below in _SIZES.items() if case.labelled_share < below)

    def rows(kind: str, of: Callable[[CaseScore], str], names: Sequence[str]) -> Iterator[Any]:
        for name in names:
            part = Sample(sample.surface, [case for case in sample.cases if of(case) == name])
            if part.cases:
                iou, alarms = part.mean("IoU"), part.false_alarms()
                yield (
                    kind,
                    name,
                    iou.cases,
                    iou.groups,
                    iou,
                    part.mean_auc(),
                    alarms.cases,
                    alarms,
                )

    datasets = sorted({case.dataset.name for case in sample.cases})
    record.table(
        f"Subgroups for {sample.surface}",
        ("By", "Subgroup", "With it", "Groups", "IoU", "Pixel AUC", "Without", "False alarms"),
        [
            *rows("dataset", lambda case: case.dataset.name, datasets),
            *rows("labelled share of frame", size_of, list(_SIZES)),
            *rows("skin tone", lambda case: case.skin_tone, BANDS),
        ],
    )


def record_areas(record: Record, sample: Sample) -> None:
    """As shares of the scored pixels, since these photos carry no scale."""
    counts, groups = sample.positives.counts, sample.positives.groups
    tp, fp, fn = counts.T[:3]
    truth, found = (100 * area / counts.sum(1) for area in (tp + fn, tp + fp))
    error = estimates.mean(abs(found - truth) / truth, groups)
    record.measure("Mean absolute error of the area, as a share of the reference's", error)
    record.measure(
        "ICC(2,1) of the area as a share of the frame", estimates.icc(truth, found, groups)
    )
    if len(groups) < estimates.GROUPS_FOR_AN_INTERVAL:
        return
    size = (truth + found) / 2
    difference = 100 * (found - truth) / size
    bias, spread = difference.mean(), 1.96 * difference.std(ddof=1)
    levels = {"bias": bias, "upper 95% limit": bias + spread, "lower 95% limit": bias - spread}
    span = [0, size.max()]
    record.plot(
        f"Bland-Altman plot of the area of {sample.surface}",
        "Mean of the two areas (% of the frame)",
        "Device minus reference (% of their mean)",
        [Series(name="photos", x=size.tolist(), y=difference.tolist(), style="dots")]
        + [
            Series(name=f"{n}: {y:.0f}%", x=span, y=[y, y], style="dashed")
            for n, y in levels.items()
        ],
    )


def record_worst_cases(record: Record, sample: Sample, rule: Rule) -> None:
    positives = sample.positives
    overlaps = metric("IoU", positives.counts)
    for index in np.argsort(overlaps, kind="stable")[:_WORST_CASES]:
        case = positives.cases[index]
        caption = f"Among the worst, {case.name}: IoU {overlaps[index]:.2f} {case.refusal}".strip()
        record.picture(
            f"{caption}\nReference green, device blue", _overlay(case, sample.surface, rule)
        )


def _overlay(case: CaseScore, surface: str, rule: Rule) -> bytes:
    assert case.case.image
    pixels = decode_photo(case.case.image.read_bytes(), _PICTURE_SIDE).pixels
    zoom = _PICTURE_SIDE / max(pixels.shape)
    pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    truth = case.dataset.reference(case.case, rule)[surface].present
    for mask, colour in ((truth, _REFERENCE_COLOUR), (case.mask(surface), _DEVICE_COLOUR)):
        if mask is not None:
            small = resize_mask(mask, (pixels.shape[1], pixels.shape[0])).astype(np.uint8)
            edges, _ = cv2.findContours(small, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
            cv2.drawContours(pixels, edges, -1, colour, 2)
    return encoded(pixels, "JPEG", quality=85)
