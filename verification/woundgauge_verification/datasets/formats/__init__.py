"""Reads what annotation tools export."""

import json
from pathlib import Path

from woundgauge_verification.datasets.formats import coco, cvat, label_studio, labelme, via
from woundgauge_verification.datasets.formats.drawing import Drawing
from woundgauge_verification.files import reading

__all__ = ["Drawing", "read_export"]


def read_export(path: Path, label_attribute: str | None = None) -> list[Drawing]:
    """One drawing for each photo that was annotated. The file's structure tells its tool."""
    with reading(path):
        if path.suffix.lower() == ".xml":
            return cvat.read(path.read_bytes())
        if path.suffix.lower() == ".csv":
            return via.read_csv(path.read_text("utf-8-sig"), label_attribute)
        if path.suffix.lower() != ".json":
            raise ValueError("an annotator's work is a folder, or a .json, .xml or .csv export")
        export = json.loads(path.read_bytes())
        if isinstance(export, list):
            return label_studio.read(export)
        if "shapes" in export:
            return [labelme.read(export)]
        if "images" in export:
            return coco.read(export)
        return via.read_json(export, label_attribute)
