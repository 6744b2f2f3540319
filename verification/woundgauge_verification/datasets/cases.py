"""Reads `cases.csv`, as a person or a spreadsheet saves it."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from woundgauge_verification.files import FileError, reading

SPLITS = ("train", "tune", "test")
_REQUIRED = ("id", "split", "group")
_PATHS = ("image", "mask", "source")


@dataclass(frozen=True)
class Case:
    id: str
    image: Path | None
    split: str
    group: str
    columns: dict[str, str]  # the whole row of cases.csv


def read_cases(path: Path) -> list[Case]:
    cases: dict[str, Case] = {}
    with reading(path):
        for line, row in _rows(path.read_text("utf-8-sig"), _REQUIRED):
            case = _case(path.parent, row, line)
            if cases.setdefault(case.id, case) is not case:
                raise FileError(path, f"line {line}: the id {case.id!r} is used twice")
    return list(cases.values())


def _case(root: Path, row: dict[str, str], line: int) -> Case:
    row |= {name: row[name].replace("\\", "/") for name in _PATHS if name in row}
    row["split"] = row["split"].lower()
    for name in _REQUIRED:
        if not row[name]:
            raise ValueError(f"line {line}: {name} is empty")
    if row["split"] not in SPLITS:
        raise ValueError(f"line {line}: split is {row['split']!r}; write train, tune or test")
    if not (row.get("image") or row.get("source")):
        raise ValueError(f"line {line}: there is neither an image nor a source")
    image = root / row["image"] if row.get("image") else None
    return Case(row["id"], image, row["split"], row["group"], row)


def _rows(text: str, required: tuple[str, ...]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows under the first line that names the `required` columns, with their line numbers."""
    for delimiter in ",;\t|":
        lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = ([cell.strip() for cell in row] for row in lines)
        try:
            names = ([cell.lower().replace(" ", "_") for cell in row] for row in rows)
            header = next((row for row in names if set(required) <= set(row)), None)
            if header is None:
                continue
            if twice := [name for name in header if name and header.count(name) > 1]:
                raise ValueError(f"there are two columns named {twice[0]!r}")
            for row in filter(any, rows):
                if any(row[len(header) :]):
                    raise ValueError(f"line {lines.line_num}: there are more cells than columns")
                cells = row + [""] * (len(header) - len(row))
                yield lines.line_num, {n: c for n, c in zip(header, cells, strict=False) if n}
        except csv.Error as error:
            raise ValueError(f"line {lines.line_num}: {error}") from error
        return
    raise ValueError(f"no line names the columns {', '.join(required)}")
