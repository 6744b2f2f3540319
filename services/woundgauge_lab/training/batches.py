"""Draws augmented training batches. A batch depends only on the seed and the step."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from woundgauge.arrays import Floats, Mask, Pixels, Points
from woundgauge.quantification.views import crop_extent
from woundgauge.surfaces import BED_TISSUES, PERIWOUND, WOUND
from woundgauge_lab.training.clutter import add_clutter, backdrop, cut_out, smooth_skin
from woundgauge_lab.training.examples import ABSENT, PRESENT, UNKNOWN, Example
from woundgauge_lab.training.lighting import blanch, relight, with_few_colours
from woundgauge_lab.training.lures import Lures
from woundgauge_lab.training.recipe import NetworkRecipe
from woundgauge_lab.training.selection import emphasis_of

_BACKDROP_SHARE, _CLOSE_UP_SHARE, _CUT_OUT_SHARE = 0.05, 0.35, 0.06
_SMOOTH_SKIN_SHARE, _PALE_SHARE, _PALETTE_SHARE = 0.1, 0.1, 0.03
_MOST_BOOST = 8
_ON_A_WOUND = {"frame": 0.72, "crop": 0.84}
_OFF_CENTRE = {"frame": 0.35, "crop": 0.12}


class Batches:
    def __init__(self, examples: Sequence[Example], recipe: NetworkRecipe) -> None:
        self._scenes = [each.pixels for each in examples if each.background]
        self._examples = [each for each in examples if not each.background]
        self._recipe = recipe
        self._odds = _odds(self._examples, recipe)
        marks = [_marked(example) for example in self._examples]
        self._boxes = [_boxes(marked) for marked in marks]
        self._lures = [Lures(e.pixels, ~m) for e, m in zip(self._examples, marks, strict=True)]

    def draw(self, step: int) -> tuple[Pixels, Pixels]:
        """Pixels as batch x side x side x RGB, and label codes as batch x surface x side x side."""
        recipe, side = self._recipe, self._recipe.train_side
        rng = np.random.default_rng([recipe.seed, step])
        chosen = rng.choice(len(self._examples), recipe.batch, p=self._odds)
        labels = np.full((recipe.batch, len(recipe.surfaces), side, side), ABSENT, np.uint8)
        pixels = [self._sample(*pair, rng) for pair in zip(chosen, labels, strict=True)]
        return np.stack(pixels), labels

    def _sample(self, index: int, labels: Pixels, rng: Generator) -> Pixels:
        """Fills `labels` in."""
        example, side, view = self._examples[index], self._recipe.train_side, self._view(rng)
        if rng.random() < _BACKDROP_SHARE:
            pixels = backdrop(side, rng, self._scenes)
        else:
            centre, extent = self._window(index, view, rng)
            move = _window_to_sample(centre, extent, side, rng)
            # A close-up seen from afar stands in a room, or in the black that pads a frame.
            afar = extent > 1.1 * max(example.pixels.shape) and rng.random() < 0.6
            pixels = np.zeros((side, side, 3), np.uint8)
            if afar:
                pixels = backdrop(side, rng, self._scenes)
            self._show(example, move, pixels, labels)
        marked = (labels == PRESENT).any(axis=0)
        if not example.labels:  # the wound could be anywhere, and is likeliest in the middle
            marked = cv2.circle(marked.view(np.uint8), (side // 2,) * 2, side // 3, 1, -1) > 0
        outlined = example.labels and marked.any()
        if view == "crop" and outlined and rng.random() < _CUT_OUT_SHARE:
            labels *= ~cut_out(pixels, marked, rng)  # ABSENT is 0
        else:
            if view == "frame" and outlined and rng.random() < _SMOOTH_SKIN_SHARE:
                labels *= ~smooth_skin(pixels, marked, rng)
            elif view == "frame" and outlined and rng.random() < _PALE_SHARE:
                blanch(pixels, marked, rng)
            labels *= ~add_clutter(pixels, marked, rng, self._scenes)
        pixels = relight(pixels, marked, rng)
        return with_few_colours(pixels, rng) if rng.random() < _PALETTE_SHARE else pixels

    def _view(self, rng: Generator) -> str:
        view = self._recipe.view
        return str(rng.choice(["frame", "crop"], p=[0.4, 0.6])) if view == "both" else view

    def _show(self, example: Example, move: Floats, pixels: Pixels, labels: Pixels) -> None:
        """Warps the photo onto `pixels`, and its labels onto `labels`."""
        recipe, side = self._recipe, self._recipe.train_side
        _warp_onto(pixels, example.pixels, move)
        for layer, name in zip(labels, recipe.surfaces, strict=True):
            if name not in example.labels:
                layer[:] = UNKNOWN
            elif not example.healthy:
                codes = example.labels[name]
                cv2.warpAffine(codes, move, (side, side), layer, cv2.INTER_NEAREST)
        if WOUND not in example.labels:
            _infer_the_bed(labels, recipe.surfaces)

    def _window(self, index: int, view: str, rng: Generator) -> tuple[Points, float]:
        """The centre and side of the part of the photo to show."""
        recipe, boxes, example = self._recipe, self._boxes[index], self._examples[index]
        size = np.array(example.pixels.shape[1::-1], float)
        box = None
        if len(boxes) and rng.random() < _ON_A_WOUND[view]:
            odds = np.sqrt(boxes[:, 2:].prod(axis=1))
            box = boxes[rng.choice(len(boxes), p=odds / odds.sum())]
        if view == "crop":
            span = box[2:].max() if box is not None else size.max() * rng.uniform(0.2, 0.8) ** 3
            span = span if example.labels else size.max() * rng.uniform(0.3, 0.7)
            extent = crop_extent(span, size.max()) * np.exp(rng.uniform(-0.3, 0.3))
        elif box is None and rng.random() < _CLOSE_UP_SHARE:
            extent = max(48, size.max() * np.exp(rng.uniform(-2.4, -1)))
        else:
            extent = size.max() * recipe.train_side / recipe.input_side
            extent *= np.exp(rng.uniform(-0.5, 0.7))
            if box is not None and rng.random() < 0.6:
                extent = max(extent, box[2:].max() * np.exp(rng.uniform(0, 1.1)))
        if box is not None:
            centre = box[:2] + box[2:] / 2
        else:
            centre = self._lures[index].pick(rng) if rng.random() < 0.55 else rng.uniform(0, size)
        centre = centre + extent * _OFF_CENTRE[view] * rng.uniform(-1, 1, 2)
        slack = np.maximum(size - 0.85 * extent, 0) / 2
        return centre.clip(size / 2 - slack, size / 2 + slack), float(extent)


def _infer_the_bed(labels: Pixels, surfaces: Sequence[str]) -> None:
    """A set that marks only tissues still says something of the wound."""
    for layer, name in zip(labels, surfaces, strict=True):
        if WOUND in surfaces and name in (*BED_TISSUES, *PERIWOUND):
            code = PRESENT if name in BED_TISSUES else ABSENT
            labels[surfaces.index(WOUND)][layer == PRESENT] = code


def _odds(examples: Sequence[Example], recipe: NetworkRecipe) -> Floats:
    """Small datasets and rare surfaces are drawn more often than their number would give."""
    sizes = Counter(example.dataset for example in examples)
    odds = np.array([sizes[example.dataset] ** -0.25 for example in examples])
    odds *= emphasis_of([example.dataset for example in examples], recipe.emphasis)
    boost = np.array([1 if example.labels else 0.5 for example in examples], float)
    for name in set(recipe.surfaces) - {WOUND}:
        shown = np.array([example.shows(name) for example in examples])
        boost[shown] = np.maximum(boost[shown], min(_MOST_BOOST, 1.5 / np.sqrt(shown.mean())))
    odds, healthy_share = odds * boost, recipe.healthy_share
    healthy: Mask = np.array([example.healthy for example in examples])
    if healthy.any() and not healthy.all():
        odds[healthy] = odds[~healthy].sum() * healthy_share / (1 - healthy_share) / healthy.sum()
    return np.asarray(odds / odds.sum())


def _marked(example: Example) -> Mask:
    """The wounds, or else whatever is marked."""
    marked = np.zeros(example.pixels.shape[:2], bool)
    for name in [WOUND] if example.shows(WOUND) else example.labels:
        marked |= example.labels[name] == PRESENT
    return marked


def _boxes(marked: Mask) -> Floats:
    """Left, top, width and height of each part."""
    return np.asarray(cv2.connectedComponentsWithStats(marked.view(np.uint8))[2][1:, :4], float)


def _window_to_sample(centre: Points, extent: float, side: int, rng: Generator) -> Floats:
    angle = rng.integers(4) * np.pi / 2 + (rng.uniform(-0.8, 0.8) if rng.random() < 0.5 else 0)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    stretch = np.exp(rng.uniform(-0.18, 0.18))
    linear = turn @ np.diag([stretch * rng.choice([-1, 1]), 1 / stretch]) * side / extent
    return np.asarray(np.column_stack([linear, side / 2 - linear @ centre]))


def _warp_onto(canvas: Pixels, pixels: Pixels, move: Floats) -> None:
    while abs(np.linalg.det(move[:, :2])) < 0.4:  # plain interpolation would alias
        pixels, move = cv2.pyrDown(pixels), move * [2, 2, 1]
    cv2.warpAffine(pixels, move, canvas.shape[:2], canvas, borderMode=cv2.BORDER_TRANSPARENT)
