"""Things that are not wounds: floors, cloths, colour cards, rulers, coins, markers and print."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from woundgauge.arrays import Floats, Mask, Pixels


def add_clutter(pixels: Pixels, keep: Mask, rng: Generator, scenes: Sequence[Pixels] = ()) -> Mask:
    """Paint clutter into square `pixels`, clear of `keep`. Returns what was painted over."""
    side = len(pixels)
    clearance = _distance_from(keep).clip(0, side)
    covered = np.zeros((side, side), bool)

    def paint(layer: Pixels, alpha: Floats) -> None:
        pixels[:] = cv2.blendLinear(layer, pixels, alpha, 1 - alpha)
        covered[alpha > 0.5] = True

    if rng.random() < 0.25:
        _dye_neutrals(pixels, clearance, rng)
    if rng.random() < 0.25:
        beside = ~_limb(keep, rng) & (clearance > rng.uniform(8, 30))
        paint(backdrop(side, rng, scenes), _soft(beside, rng))
    for _ in range(rng.choice(3, p=[0.65, 0.25, 0.1])):
        layer, where = _place(_prop(rng, scenes), side, rng)
        if not (where & (clearance < 3)).any():
            paint(layer, _soft(where, rng))
    return covered


def cut_out(pixels: Pixels, keep: Mask, rng: Generator) -> Mask:
    """Fill all but `keep` with one colour, as people do to hide the patient."""
    covered = _distance_from(keep) > rng.uniform(0, 4) ** 2
    pixels[covered] = 255 * rng.integers(2, size=3) if rng.random() < 0.5 else _colour(rng)
    return np.asarray(covered)


def smooth_skin(pixels: Pixels, keep: Mask, rng: Generator) -> Mask:
    """Fill all but `keep` with featureless skin of the colour around it.

    Props are crisp shapes on plain grounds. Without this, so crisp a wound is taken for one.
    """
    side = len(pixels)
    away = _distance_from(keep)
    covered = away > rng.uniform(0, 2.5) ** 2
    around = covered & (away < 40) & pixels.any(axis=2)
    if not around.any():
        return np.zeros_like(keep)
    shade = rng.uniform(0.9, 1.25) + rng.uniform(0, 0.06) * smooth_noise(side, 4, 4, rng)
    shade += rng.uniform(0, 0.03) * smooth_noise(side, side // 2, side // 2, rng)
    skin, alpha = _tinted(np.median(pixels[around], axis=0), shade[..., None]), _soft(covered, rng)
    pixels[:] = cv2.blendLinear(skin, pixels, alpha, 1 - alpha)
    return np.asarray(covered)


def backdrop(side: int, rng: Generator, scenes: Sequence[Pixels] = ()) -> Pixels:
    """A floor, a cloth or a room: part of one of the photos `scenes`, or synthetic."""
    if scenes and rng.random() < 0.75:
        scene = np.rot90(scenes[int(rng.integers(len(scenes)))], int(rng.integers(4)))
        size = int(rng.uniform(0.25, 1) * min(scene.shape[:2])) or 1
        top, left = (rng.integers(extent - size + 1) for extent in scene.shape[:2])
        layer = cv2.resize(scene[top : top + size, left : left + size], (side, side))
        return cv2.transform(layer, np.diag(_colour(rng) / 160)) if rng.random() < 0.25 else layer
    layer, kind = np.empty((side, side, 3), np.uint8), rng.integers(3)
    layer[:] = _colour(rng)
    if kind == 1:
        _scatter_shapes(layer, rng)
    elif kind == 2:
        pitch, joint = rng.integers(8, 90), rng.integers(1, 6)
        lines = np.arange(side) % pitch < joint
        layer[lines] = layer[:, lines] = _colour(rng)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    folds = smooth_noise(
        side, int(rng.integers(2, 6)), int(rng.integers(2, 24)), rng
    ) * rng.uniform(0, 0.25)
    grain = smooth_noise(side, side // 3, side // 3, rng) * rng.uniform(0, 0.1)
    layer = _tinted(layer, (1 + folds + grain)[..., None])
    return cv2.warpAffine(layer, turn, (side, side), borderMode=cv2.BORDER_REFLECT)


def smooth_noise(side: int, rows: int, columns: int, rng: Generator) -> Floats:
    coarse = rng.standard_normal((rows, columns), dtype=np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def _distance_from(mask: Mask) -> Floats:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3)


def _colour(rng: Generator) -> Floats:
    """Half are the reds, pinks and browns that are mistaken for wounds."""
    hue = rng.normal(2, 7) % 180 if rng.random() < 0.5 else rng.uniform(0, 180)
    hsv = np.array([[[hue, rng.uniform(20, 255), rng.uniform(40, 255)]]], np.uint8)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0], np.float32)


def _tinted(pixels: Pixels, gain: Floats) -> Pixels:
    return np.asarray((pixels * gain).clip(0, 255), np.uint8)


def _soft(mask: Mask, rng: Generator) -> Floats:
    return cv2.GaussianBlur(mask.astype(np.float32), (5, 5), rng.uniform(0.4, 1.5)).clip(0, 1)


def _scatter_shapes(layer: Pixels, rng: Generator) -> None:
    side = len(layer)
    for _ in range(rng.integers(3, 25)):
        corners = rng.uniform(0, side, 2) + rng.normal(0, rng.uniform(4, side / 3), (6, 2))
        cv2.fillConvexPoly(layer, cv2.convexHull(corners.astype(np.int32)), _colour(rng).tolist())


def _dye_neutrals(pixels: Pixels, clearance: Floats, rng: Generator) -> None:
    """Turn the clinic's white sheets and grey floors into coloured ones, folds and all."""
    smooth = cv2.blur(pixels, (5, 5)).astype(np.float32)
    warmth = (smooth[..., 0] - smooth[..., 1]) / (smooth[..., 0] + 20)
    alpha = ((0.09 - warmth) / 0.04).clip(0, 1) * ((clearance - 15) / 15).clip(0, 1)
    dyed = cv2.transform(pixels, np.diag(_colour(rng) / rng.uniform(110, 220)))
    pixels[:] = cv2.blendLinear(dyed, pixels, alpha, 1 - alpha)


def _limb(keep: Mask, rng: Generator) -> Mask:
    """A bent band through the wound."""
    side = len(keep)
    rows, columns = np.nonzero(keep)
    x, y = (columns.mean(), rows.mean()) if len(rows) else rng.uniform(0, side, 2)
    angle = rng.uniform(0, np.pi)
    line = np.arange(side, dtype=np.float32)
    across = (line[None] - x) * np.cos(angle) + (line[:, None] - y) * np.sin(angle)
    reach = np.abs(across[keep]).max(initial=0) + rng.uniform(0.05, 0.3) * side
    return np.asarray(np.abs(across + 8 * smooth_noise(side, 3, 3, rng)) < reach)


def _prop(rng: Generator, scenes: Sequence[Pixels]) -> Pixels:
    """An RGBA colour card, ruler, marker, line of print, piece of a scene, or coin."""
    kind = rng.integers(6)
    paper = [*[int(rng.integers(170, 256))] * 3, 255]
    if kind == 0:
        rows, columns, gap = rng.integers(1, 5), rng.integers(3, 7), rng.integers(0, 4)
        prop = np.empty((16 * rows + gap, 16 * columns + gap, 4), np.uint8)
        prop[:] = paper if rng.random() < 0.4 else (25, 25, 25, 255)
        for row, column in np.ndindex(rows, columns):
            patch = np.s_[16 * row + gap : 16 * row + 16, 16 * column + gap : 16 * column + 16]
            prop[patch][..., :3] = _colour(rng)
    elif kind == 1:
        prop = np.empty((24, 160, 4), np.uint8)
        prop[:] = paper if rng.random() < 0.6 else (*_colour(rng), 255)
        prop[:6, ::4, :3] = prop[:12, ::20, :3] = 30
    elif kind == 2:
        prop = np.empty((64, 64, 4), np.uint8)
        prop[:] = paper
        markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
        prop[8:56, 8:56][markers.generateImageMarker(int(rng.integers(50)), 48) == 0, :3] = 25
    elif kind == 3:
        prop = np.zeros((32, 160, 4), np.uint8)
        prop[..., :3] = ink = _colour(rng).round()
        text = "".join(rng.choice([*"0123456789/ :abcdeLMNOPR"], 9))
        cv2.putText(prop, text, (2, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (*ink.tolist(), 255), 2)
    elif kind == 4:
        prop = np.zeros((96, 96, 4), np.uint8)
        corners = cv2.convexHull(rng.integers(96, size=(5, 2), dtype=np.int32))
        cv2.fillConvexPoly(prop, corners, (0, 0, 0, 255))
        prop[..., :3] = backdrop(96, rng, scenes)
    else:
        relief = 1 + rng.uniform(0, 0.12) * smooth_noise(64, 12, 12, rng)[..., None]
        disc = cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 30, 255, -1, cv2.LINE_AA)
        prop = np.dstack([_tinted(relief, _colour(rng)), disc])
    return prop


def _place(prop: Pixels, side: int, rng: Generator) -> tuple[Pixels, Mask]:
    height, width = prop.shape[:2]
    scale = np.exp(rng.uniform(np.log(0.2), np.log(1.6))) * side / 224
    move = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 360), scale)
    move[:, 2] += rng.uniform(0, side, 2) - (width / 2, height / 2)
    layer = cv2.warpAffine(prop[..., :3], move, (side, side), borderMode=cv2.BORDER_REPLICATE)
    return layer, cv2.warpAffine(prop[..., 3], move, (side, side)) > 127
