"""One annotator's work on one photo, whatever tool it came from."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from woundgauge.arrays import Mask
from woundgauge.surfaces import WOUND
from woundgauge_verification.datasets.description import Description, Kind
from woundgauge_verification.datasets.formats import Drawing, read_export
from woundgauge_verification.datasets.label import Label, Size
from woundgauge_verification.datasets.masks import MASK_SUFFIXES, read_mask
from woundgauge_verification.files import FileError, reading


class _Note(BaseModel):
    """What the workbench writes beside a mask."""

    kind: Kind
    finished: bool = True
    started_from: str = "blank"
    saw_published_outline: bool = False


@dataclass(frozen=True)
class Annotation:
    annotator: str
    photo: str  # as the tool names it
    path: Path
    by_people: bool
    drawing: Drawing | None = None  # without it, `path` is a mask
    started_from: str = "blank"  # or "published", or the device's "prediction"

    def labels(
        self, description: Description, size: Size | None, *, as_drawn: bool = False
    ) -> dict[str, Label]:
        """A drawing is painted at `size`. `as_drawn` masks nothing under `ignore_labels`."""
        if self.drawing is None:
            return read_mask(self.path, description)
        with reading(self.path):
            size = size or self.drawing.size
            if size is None:
                raise ValueError(f"{self.photo} has neither a photo nor a stated size")
            return _paint(self.drawing, description, size, as_drawn)


def _paint(drawing: Drawing, about: Description, size: Size, as_drawn: bool) -> dict[str, Label]:
    declared = about.ignore_labels + about.unused_labels
    declared += [label for surface in about.surfaces.values() for label in surface.labels]
    for shape in drawing.shapes:
        if _plain(shape.label) not in map(_plain, declared):
            raise ValueError(
                f"in {drawing.photo}, no surface has the label {shape.label!r}; list it in "
                "dataset.toml under a surface's labels, ignore_labels or unused_labels"
            )

    def painted(labels: list[str]) -> Mask:
        wanted = set(map(_plain, labels))
        return drawing.paint([s for s in drawing.shapes if _plain(s.label) in wanted], size)

    everywhere = np.ones(size[::-1], bool)
    sure = everywhere if as_drawn else ~painted(about.ignore_labels)
    return {
        name: Label(painted(surface.labels), everywhere if name == WOUND else sure)
        for name, surface in about.surfaces.items()
        if surface.labels
    }


def _plain(label: str) -> str:
    return label.strip().casefold()


def find_annotations(root: Path, description: Description) -> Iterator[Annotation]:
    """Each match of the `annotations` glob is one annotator's folder or export."""
    pattern = description.annotations
    if pattern is None:
        return
    with reading(root / "dataset.toml"):
        if Path(pattern).is_absolute():
            raise ValueError("annotations must be a path within the dataset's folder")
        matches = [m for m in sorted(root.glob(pattern)) if not m.name.startswith(".")]
    names = [match.name if match.is_dir() else match.stem for match in matches]
    for match, name in zip(matches, names, strict=True):
        annotator = name if names.count(name) == 1 else match.relative_to(root).as_posix()
        if not match.is_dir():
            yield from _exports([match], annotator, description)
        elif any(surface.labels for surface in description.surfaces.values()):
            yield from _exports(_files(match, {".json", ".xml", ".csv"}), annotator, description)
        else:
            yield from _masks(_files(match, set(MASK_SUFFIXES)), annotator, description)


def _files(folder: Path, suffixes: set[str]) -> list[Path]:
    files = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(path for path in files if path.suffix.lower() in suffixes)


def _exports(paths: list[Path], annotator: str, description: Description) -> Iterator[Annotation]:
    for path in paths:
        drawings = read_export(path, description.label_attribute)
        shared = len({drawing.author for drawing in drawings}) > 1
        for drawing in drawings:
            name = f"{annotator}#{drawing.author}" if shared else annotator
            yield Annotation(name, drawing.photo, path, description.kind != "model", drawing)


def _masks(paths: list[Path], annotator: str, description: Description) -> Iterator[Annotation]:
    notes = {path: path.with_suffix(".json") for path in paths}
    noted = any(note.exists() for note in notes.values())
    for path, beside in notes.items():
        note = _Note(kind=description.kind)
        if beside.exists():
            with reading(beside):
                note = _Note.model_validate(json.loads(beside.read_bytes()))
        elif noted:
            raise FileError(beside, "this note is missing, so it is not known who made the mask")
        if note.finished:
            by_people = "model" not in (note.kind, description.kind)
            saw_published = note.saw_published_outline and note.started_from == "blank"
            start = "published" if saw_published else note.started_from
            yield Annotation(annotator, path.name, path, by_people, started_from=start)
