"""Reads a dataset folder: `dataset.toml`, `cases.csv` and masks."""

import csv
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import BaseModel

from woundgauge.arrays import Mask


class SurfaceDefinition(BaseModel):
    values: list[int] = []
    ignore: list[int] = []


class Description(BaseModel):
    title: str
    source: str = ""
    citation: str = ""
    licence: str = ""
    labelled_by: str = ""
    annotations: str | None = None  # a glob, with one match for each annotator
    surfaces: dict[str, SurfaceDefinition] = {}
    classes: dict[str, list[str]] = {}


@dataclass(frozen=True)
class Case:
    id: str
    image: Path | None
    split: str
    group: str
    columns: dict[str, str]  # the whole row of cases.csv


@dataclass(frozen=True)
class Label:
    """One surface in one upright photo. Pixels that are not `known` count neither way."""

    present: Mask
    known: Mask


@dataclass(frozen=True)
class Dataset:
    root: Path
    description: Description
    cases: list[Case]

    @property
    def name(self) -> str:
        return self.root.name

    @classmethod
    def load(cls, root: Path) -> "Dataset":
        description = Description(**tomllib.loads((root / "dataset.toml").read_text("utf-8-sig")))
        cases = []
        if (root / "cases.csv").exists():
            with (root / "cases.csv").open(encoding="utf-8-sig", newline="") as file:
                cases = [
                    Case(row["id"], root / row["image"], row["split"], row["group"], row)
                    for row in csv.DictReader(file)
                ]
        return cls(root, description, cases)

    def reference(self, case: Case) -> dict[str, Label]:
        """The case's ground truth by surface. A surface that is left out is unknown."""
        if not case.columns.get("mask"):
            return {}
        values = np.asarray(Image.open(self.root / case.columns["mask"]))
        return {
            name: Label(np.isin(values, surface.values), ~np.isin(values, surface.ignore))
            for name, surface in self.description.surfaces.items()
        }

    def class_of(self, case: Case) -> str | None:
        label = case.columns.get("label")
        return next((name for name, ls in self.description.classes.items() if label in ls), None)


def find_datasets(folders: Sequence[Path]) -> list[Dataset]:
    """Each folder is a dataset, or holds datasets."""
    found = [
        path
        for folder in folders
        for path in [*folder.glob("dataset.toml")] or sorted(folder.glob("*/dataset.toml"))
    ]
    return [Dataset.load(path.parent) for path in found]
