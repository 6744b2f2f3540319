"""Draws augmented training batches. A batch depends only on the seed and the step."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from woundgauge.arrays import Floats, Mask, Pixels, Points
from woundgauge.quantification.views import crop_extent
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.clutter import add_clutter, backdrop
from woundgauge_lab.training.examples import ABSENT, PRESENT, UNKNOWN, Example
from woundgauge_lab.training.lighting import relight
from woundgauge_lab.training.recipe import NetworkRecipe

_BACKDROP_SHARE = 0.02
_MOST_BOOST = 8
_ON_A_WOUND = {"frame": 0.75, "crop": 0.87}
_OFF_CENTRE = {"frame": 0.35, "crop": 0.12}


class Batches:
    def __init__(self, examples: Sequence[Example], recipe: NetworkRecipe) -> None:
        self._examples = examples
        self._recipe = recipe
        self._odds = _odds(examples, recipe)
        self._boxes = [_wound_boxes(example) for example in examples]

    def draw(self, step: int) -> tuple[Pixels, Pixels]:
        """Pixels as batch x side x side x RGB, and label codes as batch x surface x side x side."""
        rng = np.random.default_rng([self._recipe.seed, step])
        chosen = rng.choice(len(self._examples), self._recipe.batch, p=self._odds)
        pixels, labels = zip(*(self._sample(index, rng) for index in chosen), strict=True)
        return np.stack(pixels), np.stack(labels)

    def _sample(self, index: int, rng: Generator) -> tuple[Pixels, Pixels]:
        example, recipe = self._examples[index], self._recipe
        side = recipe.train_side
        labels = np.full((len(recipe.surfaces), side, side), ABSENT, np.uint8)
        if rng.random() < _BACKDROP_SHARE:
            pixels = backdrop(side, rng)
        else:
            centre, extent = self._window(index, rng)
            move = _window_to_sample(centre, extent, side, rng)
            # A close-up seen from afar stands in a room, or in the black that pads a frame.
            afar = extent > 1.1 * max(example.pixels.shape) and rng.random() < 0.6
            pixels = backdrop(side, rng) if afar else np.zeros((side, side, 3), np.uint8)
            _warp_onto(pixels, example.pixels, move)
            for layer, name in zip(labels, recipe.surfaces, strict=True):
                if name in example.labels:
                    cv2.warpAffine(
                        example.labels[name], move, (side, side), layer, cv2.INTER_NEAREST
                    )
                else:
                    layer[:] = UNKNOWN
        marked = (labels == PRESENT).any(axis=0)
        labels[:, add_clutter(pixels, marked, rng)] = ABSENT
        return relight(pixels, marked, rng), labels

    def _window(self, index: int, rng: Generator) -> tuple[Points, float]:
        """The centre and side of the part of the photo to show."""
        recipe, boxes = self._recipe, self._boxes[index]
        size = np.array(self._examples[index].pixels.shape[1::-1], float)
        box = None
        if len(boxes) and rng.random() < _ON_A_WOUND[recipe.view]:
            odds = np.sqrt(boxes[:, 2:].prod(axis=1))
            box = boxes[rng.choice(len(boxes), p=odds / odds.sum())]
        if recipe.view == "crop":
            span = box[2:].max() if box is not None else size.max() * rng.uniform(0.2, 0.8) ** 3
            extent = crop_extent(span, size.max()) * np.exp(rng.uniform(-0.3, 0.3))
        else:
            extent = size.max() * recipe.train_side / recipe.input_side
            extent *= np.exp(rng.uniform(-0.5, 0.7))
            if box is not None and rng.random() < 0.6:
                extent = max(extent, box[2:].max() * np.exp(rng.uniform(0, 1.1)))
        centre = rng.uniform(0, size)
        if box is not None:
            centre = (
                box[:2] + box[2:] / 2 + extent * _OFF_CENTRE[recipe.view] * rng.uniform(-1, 1, 2)
            )
        slack = np.maximum(size - 0.85 * extent, 0) / 2
        return centre.clip(size / 2 - slack, size / 2 + slack), float(extent)


def _odds(examples: Sequence[Example], recipe: NetworkRecipe) -> Floats:
    """Small datasets and rare surfaces are drawn more often than their number would give."""
    sizes = Counter(example.dataset for example in examples)
    odds = np.array([sizes[example.dataset] ** -0.25 for example in examples])
    boost = np.ones(len(examples))
    for name in recipe.surfaces[1:]:
        shown = np.array([example.shows(name) for example in examples])
        boost[shown] = np.maximum(boost[shown], min(_MOST_BOOST, 1.5 / np.sqrt(shown.mean())))
    odds, healthy_share = odds * boost, recipe.healthy_share
    healthy: Mask = np.array([example.healthy for example in examples])
    if healthy.any() and not healthy.all():
        odds[healthy] = odds[~healthy].sum() * healthy_share / (1 - healthy_share) / healthy.sum()
    return np.asarray(odds / odds.sum())


def _wound_boxes(example: Example) -> Floats:
    """Left, top, width and height of each wound, or of whatever else is marked."""
    layers = [example.labels[WOUND]] if WOUND in example.labels else [*example.labels.values()]
    marked = np.any([layer == PRESENT for layer in layers], axis=0).astype(np.uint8)
    return np.asarray(cv2.connectedComponentsWithStats(marked)[2][1:, :4], float)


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
