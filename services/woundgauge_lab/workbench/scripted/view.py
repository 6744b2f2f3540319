"""An enlarged crop of a photo, with its numbered regions."""

import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge_lab.workbench.crops import Box, fit
from woundgauge_lab.workbench.regions import propose

SIDE = 700
_REGION_SIDE = 280  # regions are found at this size, which is quick and ignores grain


def numbered_regions(crop: Pixels, count: int) -> Pixels:
    """About `count` superpixels, numbered from 1, roughly in reading order."""
    small = propose(fit(crop, _REGION_SIDE), "slic", {"regions": count, "compactness": 14})
    size = crop.shape[1::-1]
    return cv2.resize(small, size, interpolation=cv2.INTER_NEAREST_EXACT)


@dataclass(frozen=True)
class View:
    """What was rendered, kept so that edits mean exactly what was seen."""

    data: Path
    box: Box
    regions: Pixels
    outline_shown: bool
    rendered_at: float

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            data=str(self.data.resolve()),
            box=self.box,
            regions=self.regions,
            outline_shown=self.outline_shown,
            rendered_at=self.rendered_at,
        )

    @classmethod
    def load(cls, path: Path) -> "View":
        if not path.exists():
            raise InvalidInputError("NOT_RENDERED", f"render it into {path.parent} first")
        with np.load(path) as saved:
            return cls(
                Path(str(saved["data"])),
                tuple(saved["box"].tolist()),
                saved["regions"],
                bool(saved["outline_shown"]),
                float(saved["rendered_at"]),
            )

    @property
    def age_seconds(self) -> float:
        return round(time.time() - self.rendered_at, 1)
