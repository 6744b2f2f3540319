"""Draws augmented windows with and without an ulcer. A batch depends only on its seed."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from woundgauge.arrays import Floats, Mask, Pixels, Points
from woundgauge.geometry.raster import Raster, View
from woundgauge.quantification.views import crop_extent, frame_view
from woundgauge_lab.training.clutter import add_clutter, backdrop
from woundgauge_lab.training.dfu.recipe import DfuRecipe
from woundgauge_lab.training.dfu.sources import Source
from woundgauge_lab.training.lighting import relight
from woundgauge_lab.training.lures import Lures, grown
from woundgauge_lab.training.selection import emphasis_of
from woundgauge_verification.datasets.wound_free import skin_coloured

_BACKDROP_SHARE, _CLUTTER_SHARE, _WIDE_SHARE = 0.02, 0.3, 0.17
_LEAST_WOUND = 0.002  # of a window's area; a smaller wound is for a close-up to show
_MOST_ERASED = 0.03


class Windows:
    """Half show an ulcer. Most of the others show toes, nails, creases and edges beside one."""

    def __init__(self, sources: Sequence[Source], recipe: DfuRecipe) -> None:
        self._side = recipe.input_side
        self._scenes = [_Scene(source, self._side) for source in sources]
        odds = emphasis_of([source.dataset for source in sources], recipe.emphasis)
        self._odds = {
            ulcer: odds * [s.ulcer == ulcer or (s.wound is not None and not ulcer) for s in sources]
            for ulcer in (True, False)
        }

    def draw(self, count: int, *seed: int) -> tuple[Pixels, Floats]:
        rng = np.random.default_rng(seed)
        ulcers = np.arange(count) % 2
        return np.stack([self._sample(bool(ulcer), rng) for ulcer in ulcers]), ulcers.astype("f")

    def _sample(self, ulcer: bool, rng: Generator) -> Pixels:
        side, odds = self._side, self._odds[ulcer]
        window = None
        if not ulcer and rng.random() < _BACKDROP_SHARE:
            window = backdrop(side, rng), np.zeros((side, side), bool)
        while window is None:
            window = self._scenes[rng.choice(len(odds), p=odds / odds.sum())].window(ulcer, rng)
        turns, step = int(rng.integers(4)), rng.choice([-1, 1])
        pixels, wound = (np.rot90(layer, turns)[::step].copy() for layer in window)
        if rng.random() < _CLUTTER_SHARE:
            add_clutter(pixels, wound, rng)
        return relight(pixels, wound, rng)


class _Scene:
    def __init__(self, source: Source, side: int) -> None:
        self._source, self._side = source, side
        self._size = np.array(source.photo.size, float)

    def window(self, ulcer: bool, rng: Generator) -> tuple[Pixels, Mask] | None:
        """Pixels and the wound in them, or None if this try did not show what was asked for."""
        source = self._source
        if source.wound is None or source.clear is None:
            view = self._view(self._size / 2, self._size.min() * rng.uniform(0.75, 1), rng, 0.2)
            return self._pixels(view), np.full((self._side, self._side), ulcer)
        if rng.random() < _WIDE_SHARE:
            sure = ulcer or (source.wound | source.clear).all()
            return self._wide(source.wound, ulcer, rng) if sure else None
        if ulcer:
            odds = np.sqrt(self._boxes[:, 4])
            box = self._boxes[rng.choice(len(odds), p=odds / odds.sum())]
            extent = crop_extent(box[2:4].max(), self._size.max()) * np.exp(rng.uniform(-0.6, 0.4))
            view = self._view(box[:2] + box[2:4] / 2, extent, rng, 0.25)
            wound = self._mask(source.wound, view)
            return (self._pixels(view), wound) if wound.mean() >= _LEAST_WOUND else None
        for _ in range(6):
            extent = self._size.max() * np.exp(rng.uniform(np.log(0.17), np.log(0.6)))
            view = self._view(self._lures.pick(rng), extent, rng, 0.3)
            left, top, right, bottom = np.add(view.bounds, [-8, -8, 8, 8]).clip(0).astype(int)
            if source.clear[top:bottom, left:right].all():
                pixels = self._pixels(view)
                if skin_coloured(pixels).mean() > 0.3 or rng.random() < 0.35:  # floors are easy
                    return pixels, np.zeros((self._side, self._side), bool)
        return None

    def _wide(self, outlined: Mask, ulcer: bool, rng: Generator) -> tuple[Pixels, Mask] | None:
        """Nearly every whole foot in the data has a wound, so erase some to make healthy ones."""
        view = frame_view(self._source.photo.size, self._side)
        if rng.random() < 0.6:
            view = self._view(self._size / 2, self._size.max() * rng.uniform(0.6, 1), rng, 0.3)
        pixels, wound = self._pixels(view), self._mask(outlined, view)
        if (wound.mean() < _LEAST_WOUND) if ulcer else (wound.mean() > _MOST_ERASED):
            return None
        erased = wound
        if ulcer:  # erase some skin too, or the smear itself would mean healthy
            erased = np.roll(wound, rng.integers(-40, 41, 2), (0, 1)) & ~grown(wound, 21)
        if erased.mean() <= _MOST_ERASED:
            pixels = cv2.inpaint(pixels, grown(erased, 11).astype(np.uint8), 2, cv2.INPAINT_NS)
        return pixels, wound & ulcer

    def _view(self, centre: Points, extent: float, rng: Generator, wander: float) -> View:
        stretch = np.exp(rng.uniform(-0.15, 0.15) * np.array([1, -1]))
        box = np.minimum(extent * stretch, self._size)
        corner = centre + box * (wander * rng.uniform(-1, 1, 2) - 0.5)
        (left, top), (width, height) = corner.clip(0, self._size - box), box
        return View(left, top, width, height, self._side, self._side)

    def _pixels(self, view: View) -> Pixels:
        return Raster.of(self._source.photo).resampled(view, outside=0).values

    def _mask(self, mask: Mask, view: View) -> Mask:
        whole = Raster.over(View.whole(self._source.photo.size), mask.view(np.uint8))
        return np.asarray(whole.resampled(view, outside=0).values > 0)

    @cached_property
    def _boxes(self) -> Floats:
        """Left, top, width, height and area of each wound."""
        return cv2.connectedComponentsWithStats(np.asarray(self._source.wound, np.uint8))[2][1:]

    @cached_property
    def _lures(self) -> Lures:
        return Lures(self._source.pixels, np.asarray(self._source.clear))
