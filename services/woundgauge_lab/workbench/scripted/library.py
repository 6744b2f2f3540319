"""Finds the photos that a script names."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from woundgauge.errors import InvalidInputError
from woundgauge_lab.workbench.photos import Entry, list_photos


@dataclass(frozen=True)
class Library:
    """The datasets and folders of photos in `folder`."""

    folder: Path
    out: Path

    def select(self, name: str) -> dict[str, Entry]:
        """`DATASET/ID` is one photo, and `DATASET` is all of its photos."""
        dataset, _, case_id = name.partition("/")
        photos = _photos(self.folder, dataset, self.out)
        if not case_id:
            return photos
        if name not in photos:
            raise InvalidInputError("NO_CASE", f"{dataset} has no case {case_id!r}")
        return {name: photos[name]}


@cache
def _photos(folder: Path, dataset: str, out: Path) -> dict[str, Entry]:
    if not (folder / dataset).is_dir():
        raise InvalidInputError("NO_DATASET", f"{folder} has no dataset {dataset!r}")
    return {f"{dataset}/{entry.name}": entry for entry in list_photos(folder / dataset, out)}
