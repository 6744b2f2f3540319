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
from woundgauge_lab.workbench.classes import DEFAULT_CLASSES, LabelClass, surface_tables

ANNOTATIONS = "annotators/*"
Kind = Literal["clinician", "person", "model"]
Box = tuple[int, int, int, int]  # left, top, right, bottom, in the upright photo


class Record(BaseModel):
    """What is known about one label, kept beside its mask."""

    format_version: Literal[1] = 1
    annotator: str
    kind: Kind
    seconds: float = 0
    started_from: Literal["blank", "published", "prediction"] = "blank"
    finished: bool = False
    note: str = ""
    viewed: list[Box] = []  # scripted mode: the crops that were looked at
    saw_published_outline: bool = False


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a crash, finds the whole old file or the whole new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    with partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def png_bytes(pixels: Pixels) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return buffer.getvalue()


class LabelStore:
    """A dataset folder that several processes may write to at once."""

    def __init__(self, root: Path, classes: Sequence[LabelClass] = DEFAULT_CLASSES) -> None:
        self.root = root
        self.classes = classes
        self._lock = FileLock(root / ".lock")
        description = root / "dataset.toml"
        if description.exists():
            if tomlkit.parse(description.read_text("utf-8-sig")).get("annotations") != ANNOTATIONS:
                message = f"{root} is a dataset with labels of its own; choose another --out"
                raise InvalidInputError("NOT_A_LABEL_FOLDER", message)

    def folder_of(self, annotator: str) -> Path:
        if not re.fullmatch(r"\w([\w .-]*\w)?", annotator):
            message = f"An annotator's name has letters, digits, spaces, . and -, not {annotator!r}"
            raise InvalidInputError("BAD_ANNOTATOR", message)
        return self.root / "annotators" / annotator

    def load(self, annotator: str, case_id: str) -> tuple[Pixels, Record] | None:
        folder = self.folder_of(annotator)
        if not (folder / f"{case_id}.json").exists():
            return None
        record = Record.model_validate_json((folder / f"{case_id}.json").read_bytes())
        return np.array(Image.open(folder / f"{case_id}.png")), record

    def save(self, row: dict[str, str], mask: Pixels, record: Record) -> None:
        folder = self.folder_of(record.annotator)
        encoded = png_bytes(mask)
        self.root.mkdir(parents=True, exist_ok=True)
        with self._lock:
            self._describe()
            self._list(row)
            write_atomically(folder / f"{row['id']}.png", encoded)
            write_atomically(folder / f"{row['id']}.json", f"{record.model_dump_json()}\n".encode())

    def _describe(self) -> None:
        if (self.root / "dataset.toml").exists():
            return
        description = {
            "format_version": 1,
            "title": f"{self.root.resolve().name}: labels from the workbench",
            "labelled_by": "see `kind` in each label's record",
            "annotations": ANNOTATIONS,
            "surfaces": surface_tables(self.classes),
        }
        write_atomically(self.root / "dataset.toml", tomlkit.dumps(description).encode())
        write_atomically(self.root / ".gitignore", b".lock\n*.partial\n")

    def _list(self, row: dict[str, str]) -> None:
        path = self.root / "cases.csv"
        rows = []
        if path.exists():
            with path.open(encoding="utf-8-sig", newline="") as file:
                rows = list(csv.DictReader(file))
        if any(listed["id"] == row["id"] for listed in rows):
            return
        text = io.StringIO()
        columns = list({**(rows[0] if rows else {}), **row})
        writer = csv.DictWriter(text, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted([*rows, row], key=lambda listed: listed["id"]))
        write_atomically(path, text.getvalue().encode())
