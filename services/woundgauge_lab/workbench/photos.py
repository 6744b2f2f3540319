"""Lists the photos of a folder or a dataset, each with its row for the labels' `cases.csv`."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.limits import PHOTO_SUFFIXES
from woundgauge.photo import decode_photo
from woundgauge.surfaces import WOUND
from woundgauge_lab.workbench.store import CLASSES_FILE, listed_cases
from woundgauge_verification.datasets import Case, Dataset, Label, find_datasets


@dataclass(frozen=True)
class Entry:
    name: str  # a dataset's case id, or a path within a folder of photos
    path: Path | None  # None if it is borrowed from a dataset that was not given
    row: dict[str, str]
    origin: tuple[Dataset, Case] | None = None

    @property
    def id(self) -> str:
        return self.row["id"]

    def read(self) -> bytes:
        if self.path is None:
            raise InvalidInputError("NO_PHOTO", f"{self.name} has no photo")
        return self.path.read_bytes()

    def pixels(self) -> Pixels:
        return decode_photo(self.read()).pixels

    def published_wound(self) -> Label | None:
        if self.origin is None:
            return None
        dataset, case = self.origin
        return dataset.reference(case).get(WOUND)


def plain_name(text: str, *, unique: bool = False) -> str:
    """Safe as a file's name and in a spreadsheet. Different texts stay different."""
    plain = re.sub(r"[^\w.-]+", "-", text).strip(".-")[:60]
    if plain == text and not unique:
        return text
    return f"{plain or 'photo'}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def list_photos(
    folder: Path, out: Path, split: str = "train", sources: Sequence[Path] = ()
) -> list[Entry]:
    """`out` will hold the labels, and `split` is for photos that have none."""
    folder, out = folder.resolve(), out.resolve()
    if not (folder / "dataset.toml").exists():
        return list(_loose_photos(folder, out, split))
    dataset = find_datasets([folder, *sources])[0]
    entries = [
        Entry(c.id, c.image, c.columns if out == folder else _borrowed(dataset, c), (dataset, c))
        for c in dataset.cases
    ]
    if not (folder / CLASSES_FILE).exists():
        return entries
    # The workbench made this dataset, and lists a photo only once it has a label.
    loose = list(_loose_photos(folder, out, split))
    paths = {entry.path for entry in loose}
    others = [entry for entry in entries if not entry.path or entry.path.resolve() not in paths]
    return loose + others


def _borrowed(dataset: Dataset, case: Case) -> dict[str, str]:
    source = case.columns.get("source") or f"{dataset.name}/{case.id}"
    name = plain_name(source.replace("/", "-", 1))
    return {"id": name, "source": source, "split": case.split, "group": case.group}


def _loose_photos(folder: Path, out: Path, split: str) -> Iterator[Entry]:
    listed = listed_cases(out)
    rows = {case.image.resolve(): case.columns for case in listed if case.image}
    origin = {case.image.resolve(): case for case in listed_cases(folder) if case.image}
    taken = {case.id.casefold() for case in listed}
    for path in _photo_files(folder):
        within = path.relative_to(folder)
        row = rows.get(path.resolve())
        if row is None:
            name = plain_name(path.stem)
            if name.casefold() in taken:
                name = plain_name(within.as_posix(), unique=True)
            taken.add(name.casefold())
            group = plain_name(within.parts[0]) if len(within.parts) > 1 else name
            # With a dot in front, no spreadsheet takes the path for a formula.
            image = f"./{Path(os.path.relpath(path, out)).as_posix()}"
            row = {"id": name, "image": image, "split": split, "group": group}
            if known := origin.get(path.resolve()):
                row |= {"split": known.split, "group": known.group}
        yield Entry(within.as_posix(), path, row)


def _photo_files(folder: Path) -> Iterator[Path]:
    """Hidden files, masks, linked folders and other datasets are passed over."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_file() and path.suffix.lower() in PHOTO_SUFFIXES:
            yield path
        elif path.is_dir() and not (
            path.is_symlink() or path.name == "annotators" or (path / "dataset.toml").exists()
        ):
            yield from _photo_files(path)
