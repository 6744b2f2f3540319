"""The tables, curves and pictures behind the ulcer classifier's figures."""

from collections.abc import Callable, Mapping, Sequence

import cv2
import numpy as np

from woundgauge.photo import decode_photo
from woundgauge_verification.metrics import estimates
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.scoring import encoded
from woundgauge_verification.protocols.ulcer_sample import Classified, auc
from woundgauge_verification.results import Series

Score = Callable[[Classified], float]
_BINS, _WORST_CASES, _PICTURE_SIDE = 5, 4, 360


def device_probability(each: Classified) -> float:
    return each.probability


def grey_spread(each: Classified) -> float:
    """A baseline that learns nothing: the standard deviation of the grey levels."""
    return float(cv2.cvtColor(decode_photo(each.photo).pixels, cv2.COLOR_RGB2GRAY).std())


def record_ranking(
    record: Record, sample: Sequence[Classified], scores: Mapping[str, Score]
) -> None:
    record.table("AUC", ("Score", "AUC"), [(name, auc(sample, of)) for name, of in scores.items()])
    ulcers, curves = np.array([each.ulcer for each in sample]), []
    for name, score in scores.items():
        values = np.array([*map(score, sample)])
        flagged = values >= np.append(np.inf, np.unique(values)[::-1])[:, None]
        alarms, recall = (flagged[:, part].mean(axis=1).tolist() for part in (~ulcers, ulcers))
        curves.append(Series(name=name, x=alarms, y=recall))
    record.plot("ROC curve", "1 - specificity", "Recall", curves)


def record_calibration(record: Record, sample: Sequence[Classified]) -> None:
    stated = np.array([each.probability for each in sample])
    ulcers = np.array([each.ulcer for each in sample], float)
    groups = [each.case.group for each in sample]
    record.measure("Brier score", estimates.mean((stated - ulcers) ** 2, groups))
    bins = np.minimum((stated * _BINS).astype(int), _BINS - 1)
    rows = [
        (int((bins == i).sum()), float(stated[bins == i].mean()), float(ulcers[bins == i].mean()))
        for i in np.unique(bins)
    ]
    record.table("Calibration", ("Photos", "Mean probability", "Share with an ulcer"), rows)
    record.plot(
        "Calibration curve",
        "Mean probability",
        "Share with an ulcer",
        [
            Series(name="device", x=[r[1] for r in rows], y=[r[2] for r in rows], style="dots"),
            Series(name="ideal", x=[0, 1], y=[0, 1], style="dashed"),
        ],
    )


def record_errors(record: Record, sample: Sequence[Classified]) -> None:
    record.cases(
        ("case", "group", "ulcer", "refused", "probability", "right"),
        [
            (e.name, e.case.group, int(e.ulcer), int(not e.reply), e.probability, int(e.right))
            for e in sample
        ],
    )
    wrong = [each for each in sample if not each.right]
    for each in sorted(wrong, key=lambda e: -abs(e.probability - e.ulcer))[:_WORST_CASES]:
        error = "Missed" if each.ulcer else "False alarm"
        said = f"probability {each.probability:.2f}" if each.reply else "refused"
        pixels = decode_photo(each.photo, _PICTURE_SIDE).pixels
        record.picture(f"{error}, {each.name}: {said}", encoded(pixels, "JPEG", quality=85))
