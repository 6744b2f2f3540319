"""Masks and edits as the page has them: a flat list of start, length and value."""

from collections.abc import Collection, Sequence

import numpy as np

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError


def to_runs(mask: Pixels) -> list[int]:
    """Leaves out the runs of 0."""
    flat = mask.ravel()
    starts = np.flatnonzero(np.r_[True, flat[1:] != flat[:-1]])
    runs = np.column_stack([starts, np.diff(starts, append=flat.size), flat[starts]])
    return list(runs[runs[:, 2] != 0].ravel().tolist())


def paint_runs(mask: Pixels, runs: Sequence[int], values: Collection[int]) -> None:
    if len(runs) % 3:
        raise InvalidInputError("BAD_RUNS", "Each run has a start, a length and a value")
    flat = mask.reshape(-1)
    for start, length, value in zip(runs[::3], runs[1::3], runs[2::3], strict=True):
        if not 0 <= start < start + length <= flat.size or value not in values:
            raise InvalidInputError("BAD_RUNS", "A run is outside the photo, or of no class")
        flat[start : start + length] = value
