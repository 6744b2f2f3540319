"""Chooses a bundle's thresholds on `tune`, by running the device's own pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
import structlog
from shapely import MultiPolygon

from woundgauge.arrays import Floats, Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.geometry.hints import ScaleHints
from woundgauge.geometry.raster import Raster, View
from woundgauge.geometry.shapes import NOTHING, paint
from woundgauge.inference.backend import Backend
from woundgauge.inference.bundle import sha256
from woundgauge.inference.manifest import Decisions, Manifest
from woundgauge.photo import Photo
from woundgauge.quantification.anatomy import Wound
from woundgauge.quantification.assessment import assess
from woundgauge.quantification.scores import Networks
from woundgauge.quantification.signs import trace_sign
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import ABSENT, PRESENT, Example

# Nothing stricter is tried: scores fall at an unseen clinic, and a miss is the worse error.
_WOUND_PEAKS = (0.5, 0.7, 0.85)
_WOUND_THRESHOLDS = (0.3, 0.4, 0.5)
_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.95)
_PEAKS = (0.1, 0.5, 0.7, 0.85, 0.95)
# Where `tune` lacks a surface, nothing shows that it is found rightly: report it only when sure.
_UNTESTED = {"thresholds": 0.5, "peaks": 0.98}
_FALSE_ALARM_COST = 0.2
_log = structlog.get_logger()


@dataclass(frozen=True)
class Score:
    pooled_dice: float
    mean_iou: float  # over the photos that have the surface
    false_alarms: float  # the share of the others in which it is found

    @property
    def merit(self) -> float:
        return self.pooled_dice + self.mean_iou - _FALSE_ALARM_COST * self.false_alarms


class Remembering:
    """A backend that runs each picture once, however many thresholds are tried."""

    name = "remembering"

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._outputs: dict[tuple[str, str], Floats] = {}

    def run(self, model: str, pixels: Pixels) -> Floats:
        key = model, sha256(pixels.tobytes())
        if key not in self._outputs:
            self._outputs[key] = self._backend.run(model, pixels)
        return self._outputs[key]


def find_wounds(networks: Networks, pixels: Pixels) -> Wound | None:
    """All the wounds in `pixels` as one, or None if the photo is refused."""
    try:
        return assess(networks, Photo.of(pixels), ScaleHints()).total()
    except InvalidInputError:
        return None


def score(networks: Networks, examples: Sequence[Example]) -> dict[str, Score]:
    counts: dict[str, list[tuple[int, int, int]]] = {}
    for example in examples:
        wound = find_wounds(networks, example.pixels)
        for name in example.labels.keys() & networks.manifest.surfaces:
            shape = wound.patch(name).shape if wound else NOTHING
            counts.setdefault(name, []).append(_tally(shape, example.labels[name]))
    return {name: _score(*np.transpose(rows)) for name, rows in counts.items()}


def choose_decisions(
    manifest: Manifest, backend: Backend, examples: Sequence[Example]
) -> Decisions:
    """One setting at a time: the wound's, then every other surface's threshold and peak."""
    remembering, best = Remembering(backend), manifest.decisions
    # People's outlines alone decide the edge.
    outlined = [each for each in examples if WOUND in each.labels and not each.model_labelled]

    def scored(decisions: Decisions, cases: Sequence[Example]) -> dict[str, Score]:
        trial = manifest.model_copy(update={"decisions": decisions})
        return score(Networks(trial, remembering), cases)

    choices: dict[str, Sequence[object]] = {
        "wound_peak": _WOUND_PEAKS,
        "thresholds": [{WOUND: t} for t in _WOUND_THRESHOLDS],
    }
    for setting, values in choices.items():
        trials = [best.model_copy(update={setting: value}) for value in values]
        best = max(trials, key=lambda trial: scored(trial, outlined or examples)[WOUND].merit)
    others = manifest.surfaces[1:]
    labelled = [each for each in examples if each.labels.keys() & others]
    # People's few labels count as much as the model's many.
    sources = [[each for each in labelled if each.model_labelled == is_] for is_ in (False, True)]
    for setting, levels in (("thresholds", _THRESHOLDS), ("peaks", _PEAKS)):
        chosen, results = dict(getattr(best, setting)), {}
        for level in levels:
            trial = best.model_copy(update={setting: chosen | dict.fromkeys(others, level)})
            results[level] = [scored(trial, cases) for cases in sources]
        for name in others:
            merits = {
                level: [each[name].merit for each in result if name in each]
                for level, result in results.items()
            }
            chosen[name] = max(levels, key=lambda level: sum(merits[level]))
            if not any(each.shows(name) for each in labelled):
                chosen[name] = _UNTESTED[setting]
        best = best.model_copy(update={setting: chosen})
    for dataset in sorted({each.dataset for each in examples}):
        for name, result in scored(best, [e for e in examples if e.dataset == dataset]).items():
            figures = {key: round(value, 3) for key, value in vars(result).items()}
            if any(figures.values()):
                _log.info("tune", dataset=dataset, surface=name, **figures)
    return best


def choose_sign_decisions(networks: Networks, examples: Sequence[Example]) -> Decisions:
    """Each sign's threshold and peak. The other decisions stay."""
    best = networks.manifest.decisions
    outputs = [(each, networks.signs(each.photo)) for each in examples]
    for name in networks.manifest.sign_names:
        cases = [(each, logits[name]) for each, logits in outputs if name in each.labels]
        scores = {
            (level, peak): _sign_score(
                name, Decisions(thresholds={name: level}, peaks={name: peak}), cases
            )
            for level, peak in product(_THRESHOLDS, _PEAKS)
        }
        # Of equals, the threshold nearest to even odds.
        level, peak = max(scores, key=lambda pair: (scores[pair].merit, -abs(pair[0] - 0.5)))
        chosen = {"thresholds": best.thresholds | {name: level}, "peaks": best.peaks | {name: peak}}
        best = best.model_copy(update=chosen)
        figures = {key: round(value, 3) for key, value in vars(scores[level, peak]).items()}
        _log.info("tune", surface=name, threshold=level, peak=peak, **figures)
    return best


def _sign_score(name: str, decisions: Decisions, cases: Sequence[tuple[Example, Raster]]) -> Score:
    counts = []
    for example, logits in cases:
        sign = trace_sign(name, logits, decisions, shapely.box(0, 0, *example.photo.size))
        counts.append(_tally(sign.patch.shape, example.labels[name]))
    return _score(*np.transpose(counts))


def _tally(shape: MultiPolygon, codes: Pixels) -> tuple[int, int, int]:
    """The pixels found rightly, found wrongly, and labelled."""
    found = codes[paint(shape, View.whole((codes.shape[1], len(codes)))) > 0]
    masks = (found == PRESENT, found == ABSENT, codes == PRESENT)
    hit, false, true = (int(np.count_nonzero(each)) for each in masks)
    return hit, false, true


def _score(hit: Floats, false: Floats, true: Floats) -> Score:
    has = true > 0
    return Score(
        pooled_dice=float(2 * hit.sum() / max(1, (hit + false + true).sum())),
        mean_iou=float((hit[has] / (true + false)[has]).sum() / max(1, has.sum())),
        false_alarms=float(np.count_nonzero(false[~has]) / max(1, (~has).sum())),
    )
