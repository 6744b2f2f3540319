"""A simulation: the actions that an annotator who knows the answer needs to copy a mask.

An action is one click, polygon point, or change of class, tool or setting. A drag over regions
counts once for each region. Each step takes the move that mends most pixels for each action.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np

from woundgauge.arrays import Floats, Mask, Pixels
from woundgauge.photo import decode_photo
from woundgauge_lab.workbench.browser.prediction import predict
from woundgauge_lab.workbench.classes import DEFAULT_CLASSES
from woundgauge_lab.workbench.regions import METHODS, propose
from woundgauge_verification.datasets import Dataset

TARGET_DICE = 0.9
MOST_ACTIONS = 400
BUDGETS = (10, 25, 50, 100)
POLYGON_ERRORS_PX = (0.7, 1, 1.5, 2, 3, 5, 8)
BASELINE = "Polygons alone"


@dataclass(frozen=True)
class Move:
    setting: str
    value: int
    where: Mask
    clicks: int = 1


Tool = Callable[[Pixels, Pixels], Iterator[Move]]  # from the truth and the label so far


def dice(truth: Pixels, label: Pixels) -> float:
    """Over the tissue classes together."""
    return float(
        2 * ((truth == label) & (truth > 0)).sum() / ((truth > 0).sum() + (label > 0).sum())
    )


def mistakes(truth: Pixels, label: Pixels) -> Iterator[tuple[int, Pixels]]:
    for value in np.unique(truth[truth != label]).tolist():
        yield value, ((truth == value) & (label != value)).astype(np.uint8)


def deepest(mistake: Pixels) -> tuple[int, int]:
    x, y = cv2.minMaxLoc(cv2.distanceTransform(np.pad(mistake, 1), cv2.DIST_L2, 3))[3]
    return x - 1, y - 1


def pieces(mask: Pixels) -> list[list[Pixels]]:
    """Each piece's outer edge followed by its holes, the largest piece first."""
    edges, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    parents = tree[0, :, 3]
    found = [
        [edges[outer], *(edges[hole] for hole in np.flatnonzero(parents == outer).tolist())]
        for outer in np.flatnonzero(parents < 0).tolist()
    ]
    return sorted(found, key=lambda piece: -cv2.contourArea(piece[0]))


def traced(value: int, piece: list[Pixels], error_px: float, shape: tuple[int, ...]) -> Move:
    """A hole costs its corners, and the way in and out."""
    kept = [piece[0], *(hole for hole in piece[1:] if cv2.contourArea(hole) > 8 * error_px**2)]
    rings = [cv2.approxPolyDP(edge, error_px, closed=True) for edge in kept]
    inside = cv2.fillPoly(np.zeros(shape, np.uint8), rings, 1)
    return Move("polygon", value, inside > 0, sum(max(3, len(ring)) + 2 for ring in rings) - 1)


def polygons(truth: Pixels, label: Pixels) -> Iterator[Move]:
    for value, mistake in mistakes(truth, label):
        for piece in pieces(mistake)[:2]:
            yield from (traced(value, piece, error, truth.shape) for error in POLYGON_ERRORS_PX)


def brush(truth: Pixels, label: Pixels) -> Iterator[Move]:
    for value, mistake in mistakes(truth, label):
        centre = deepest(mistake)
        for radius in (1, 2, 4, 6, 9, 14, 20, 30, 45):
            disc = cv2.circle(np.zeros_like(mistake), centre, radius, 1, cv2.FILLED)
            yield Move(f"brush {radius}", value, disc > 0)


def wand(pixels: Pixels, truth: Pixels, label: Pixels) -> Iterator[Move]:
    flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY  # the page's rule
    for value, mistake in mistakes(truth, label):
        seed = deepest(mistake)
        for tolerance in (5, 10, 20, 30, 45):
            taken, within = np.pad(np.zeros_like(mistake), 1), (tolerance,) * 3
            cv2.floodFill(pixels, taken, seed, (0, 0, 0), within, within, flags)
            yield Move(f"wand {tolerance}", value, taken[1:-1, 1:-1] > 0)


def regions(name: str, cells: Pixels, truth: Pixels, label: Pixels) -> Iterator[Move]:
    for value, _ in mistakes(truth, label):
        mended = (truth == value).astype(int) - (truth == label)
        yield Move(name, value, cells == np.bincount(cells.ravel(), mended.ravel()).argmax())


class Annotator:
    def __init__(self, truth: Pixels, start: Pixels | None = None) -> None:
        self.truth = truth
        self.label = np.zeros_like(truth) if start is None else start.copy()
        self.actions = int(start is not None)
        self.last = Move("", -1, truth > 0)
        self.dice = np.zeros(MOST_ACTIONS + 1)  # after each number of actions
        self.dice[self.actions :] = dice(truth, self.label)

    def cost(self, move: Move) -> int:
        return move.clicks + (move.setting != self.last.setting) + (move.value != self.last.value)

    def worth(self, move: Move) -> float:
        truth, label = self.truth[move.where], self.label[move.where]
        return float((truth == move.value).sum() - (truth == label).sum()) / self.cost(move)

    def make(self, move: Move) -> None:
        self.actions += self.cost(move)
        self.last = move
        self.label[move.where] = move.value
        self.dice[self.actions :] = dice(self.truth, self.label)

    def work_with(self, tools: Sequence[Tool]) -> Floats:
        while self.actions < MOST_ACTIONS and (
            self.actions < BUDGETS[-1] or self.dice[-1] < TARGET_DICE
        ):
            moves = (move for tool in tools for move in tool(self.truth, self.label))
            best = max(moves, key=self.worth, default=None)
            if best is None or self.worth(best) <= 0:
                break
            self.make(best)
        return self.dice


def is_mostly_bare(truth: Pixels, edge: Pixels) -> bool:
    return bool((truth[cv2.fillPoly(np.zeros_like(truth), [edge], 1) > 0] == 0).mean() > 0.5)


def trace_outside_in(truth: Pixels, error_px: float) -> Floats:
    """As people draw: each piece once, the largest first, and the smaller ones over it."""
    annotator = Annotator(truth)
    values = np.unique(truth[truth > 0]).tolist()
    parts = [(v, piece) for v in values for piece in pieces((truth == v).astype(np.uint8))]
    for value, piece in sorted(parts, key=lambda part: -cv2.contourArea(part[1][0])):
        # A hole that other tissue will cover need not be drawn.
        holes = [hole for hole in piece[1:] if is_mostly_bare(truth, hole)]
        if cv2.contourArea(piece[0]) > 8 * error_px**2:
            annotator.make(traced(value, [piece[0], *holes], error_px, truth.shape))
    return annotator.work_with([polygons])


def simulate(pixels: Pixels, truth: Pixels, prediction: Pixels | None) -> dict[str, Floats]:
    def proposal(name: str, **settings: int) -> Tool:
        cells = propose(pixels, name, settings)
        cells = cv2.resize(cells, truth.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        return partial(regions, f"{name} {settings}", cells)

    methods = {method.title: [proposal(name)] for name, method in METHODS.items()}
    methods["SLIC, 25 to 900 regions"] = [proposal("slic", regions=n) for n in (25, 75, 250, 900)]
    methods |= {"Wand": [partial(wand, pixels.copy())], "Brush": [brush]}
    methods["Every tool"] = [polygons, *(tool for tools in methods.values() for tool in tools)]
    # Where there are several ways to work, the best counts at each number of actions.
    ways = [trace_outside_in(truth, error) for error in POLYGON_ERRORS_PX]
    curves = {BASELINE: np.max([*ways, Annotator(truth).work_with([polygons])], axis=0)}
    curves |= {name: Annotator(truth).work_with(tools) for name, tools in methods.items()}
    curves["Every tool"] = np.maximum(curves["Every tool"], curves[BASELINE])
    if prediction is not None:
        drawn = Annotator(truth, prediction).work_with([polygons])
        mixed = Annotator(truth, prediction).work_with(methods["Every tool"])
        curves["Prediction, then polygons"] = drawn
        curves["Prediction, then every tool"] = np.maximum(drawn, mixed)
    return curves


def report(photos: Sequence[dict[str, Floats]]) -> None:
    columns = ["Method", *(f"Dice at {budget}" for budget in BUDGETS)]
    columns += [f"Reach {TARGET_DICE}", "Mean actions", "Times fewer"]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    actions = {}
    for name in photos[0]:
        curves = np.array([photo[name] for photo in photos])
        reached = (curves >= TARGET_DICE).any(axis=1)
        actions[name] = np.where(
            reached, (curves >= TARGET_DICE).argmax(axis=1), MOST_ACTIONS
        ).mean()
        cells = [name, *(f"{curves[:, budget].mean():.2f}" for budget in BUDGETS)]
        cells += [f"{reached.sum()} of {len(photos)}", f"{actions[name]:.0f}"]
        print(f"| {' | '.join(cells)} | {actions[BASELINE] / actions[name]:.1f} |")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--split", default="tune", show_default=True)
@click.option("--blind", is_flag=True, help="Leave out the rows that run the device.")
def main(folder: Path, split: str, blind: bool) -> None:
    dataset = Dataset.load(folder)
    classes = [each for each in DEFAULT_CLASSES if each.name in dataset.description.surfaces]
    photos = []
    for case in dataset.cases:
        if case.split != split or case.image is None:
            continue
        photo, reference = case.image.read_bytes(), dataset.reference(case)
        pixels = decode_photo(photo).pixels
        truth = np.zeros(pixels.shape[:2], np.uint8)
        for each in classes:
            truth[reference[each.name].present] = each.value
        if truth.any():
            photos.append(simulate(pixels, truth, None if blind else predict(photo, classes)[0]))
    report(photos)


if __name__ == "__main__":
    main()
