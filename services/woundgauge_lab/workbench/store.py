"""Writes labels as a dataset folder."""

import csv
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import tomlkit
from filelock import FileLock
from PIL import Image
from pydantic import BaseModel

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge_lab.workbench.classes import (
    DEFAULT_CLASSES,
    LabelClass,
    read_classes,
    surface_tables,
)
from woundgauge_lab.workbench.crops import Box, encode
from woundgauge_verification.datasets.cases import Case, read_cases
from woundgauge_verification.datasets.description import Description, Kind
from woundgauge_verification.files import FileError, read_toml, reading

ANNOTATIONS = "annotators/*"
CLASSES_FILE = "classes.toml"


class Record(BaseModel):
    """What is known about one label, kept beside its mask."""

    format_version: Literal[1] = 1
    annotator: str
    kind: Kind
    seconds: float = 0
    started_from: Literal["blank", "published", "prediction"] = "blank"
    finished: bool = False
    note: str = ""
    viewed: list[Box] = []  # from a script: the crops that were looked at
    saw_published_outline: bool = False
    bundle_digest: str = ""  # of the prediction
    saw_others: bool = False
    edited_after_review: bool = False
    revision: int = 0  # in the browser: how many changes were saved, and the id of the last
    last_change: str = ""


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a crash, finds the whole old file or the whole new one. Hold the lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(".label.partial")
    with partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def listed_cases(root: Path) -> list[Case]:
    return read_cases(root / "cases.csv") if (root / "cases.csv").exists() else []


def has_published_labels(root: Path) -> bool:
    description = root / "dataset.toml"
    return description.exists() and read_toml(description, Description).annotations != ANNOTATIONS


class LabelStore:
    """A dataset folder that several processes may write to at once."""

    def __init__(self, root: Path, classes: Sequence[LabelClass] | None = None) -> None:
        if has_published_labels(root):
            raise FileError(root, "this dataset has labels of its own; choose another --out")
        kept = read_classes(root / CLASSES_FILE) if (root / CLASSES_FILE).exists() else None
        if classes and kept and surface_tables(classes) != surface_tables(kept):
            raise FileError(root, "these labels have other classes; choose another --out")
        self.root = root
        self.classes = classes or kept or DEFAULT_CLASSES
        self.lock = FileLock(root / ".lock")
        self._check_classes()

    def folder_of(self, annotator: str) -> Path:
        if not re.fullmatch(r"\w([\w .'-]{0,60}\w)?", annotator):
            message = f"An annotator's name has letters, digits, spaces, . and -, not {annotator!r}"
            raise InvalidInputError("BAD_ANNOTATOR", message)
        return self.root / "annotators" / annotator

    def _path(self, annotator: str, case_id: str, suffix: str) -> Path:
        if re.search(r"^\.|[/\\]", case_id):
            raise InvalidInputError("BAD_ID", f"The id {case_id!r} cannot be a file's name")
        return self.folder_of(annotator) / f"{case_id}{suffix}"

    def records(self, annotator: str) -> dict[str, Record]:
        paths = sorted(self.folder_of(annotator).glob("[!.]*.json"))
        return {path.stem: _read_record(path) for path in paths}

    def kind_of(self, annotator: str, stated: Kind | None, default: Kind) -> Kind:
        """An annotator keeps one kind, so that a model's label never passes for a person's."""
        first = next(self.folder_of(annotator).glob("[!.]*.json"), None)
        if first is None:
            return stated or default
        kind = _read_record(first).kind
        if stated not in (None, kind):
            raise FileError(first.parent, f"{annotator} has labelled as a {kind}, not a {stated}")
        return kind

    def load(
        self, annotator: str, case_id: str, shape: tuple[int, ...]
    ) -> tuple[Pixels, Record] | None:
        path = self._path(annotator, case_id, ".png")
        if not path.exists():
            return None
        with reading(path), Image.open(path) as picture:
            mask = np.array(picture)
        if mask.shape != shape:
            raise FileError(path, "this mask is not the size of its photo; was the photo replaced?")
        return mask, _read_record(path.with_suffix(".json"))

    def save(self, row: dict[str, str], mask: Pixels, record: Record) -> None:
        path = self._path(record.annotator, row["id"], ".png")
        encoded = encode(mask, "PNG")
        with self.lock:
            self.describe()
            self._list(row)
            # In this order a crash leaves no mask without a record, and none falsely finished.
            _write_record(path, record.model_copy(update={"finished": False}))
            write_atomically(path, encoded)
            if record.finished:
                _write_record(path, record)

    def describe(self) -> None:
        """Makes the folder a dataset, unless it is one."""
        with self.lock:
            if (self.root / "dataset.toml").exists():
                self._check_classes()
                return
            classes = {"format_version": 1, "classes": [c.model_dump() for c in self.classes]}
            description = {
                "format_version": 1,
                "title": f"{self.root.resolve().name}: labels from the workbench",
                "labelled_by": "see `kind` in each label's record",
                "annotations": ANNOTATIONS,
                "surfaces": surface_tables(self.classes),
            }
            for name, tables in ((CLASSES_FILE, classes), ("dataset.toml", description)):
                if not (self.root / name).exists():
                    write_atomically(self.root / name, tomlkit.dumps(tables).encode())

    def _check_classes(self) -> None:
        path = self.root / "dataset.toml"
        if not path.exists():
            return
        stated = {name: s.values for name, s in read_toml(path, Description).surfaces.items()}
        if stated != {name: s["values"] for name, s in surface_tables(self.classes).items()}:
            raise FileError(path, "these labels have other classes; choose another --out")

    def _list(self, row: dict[str, str]) -> None:
        path = self.root / "cases.csv"
        rows = {case.id: case.columns for case in listed_cases(self.root)}
        if listed := rows.get(row["id"]):
            if any(listed.get(name, "") != row.get(name, "") for name in ("image", "source")):
                raise FileError(path, f"{row['id']} is already the id of another photo")
            return
        rows[row["id"]] = row
        text = io.StringIO()
        columns = dict.fromkeys(name for each in rows.values() for name in each)
        writer = csv.DictWriter(text, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[name] for name in sorted(rows))
        write_atomically(path, text.getvalue().encode())


def _read_record(path: Path) -> Record:
    with reading(path):
        return Record.model_validate_json(path.read_bytes())


def _write_record(mask: Path, record: Record) -> None:
    write_atomically(mask.with_suffix(".json"), f"{record.model_dump_json()}\n".encode())
