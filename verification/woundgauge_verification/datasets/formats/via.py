"""VGG Image Annotator 1 and 2: exports as JSON or CSV, and saved projects."""

import csv
import io
import json
import math
from collections.abc import Iterable
from typing import Any

from woundgauge_verification.datasets.formats import drawing
from woundgauge_verification.datasets.formats.drawing import Drawing, Shape

_CELL_LIMIT = 2**24  # a long polygon is one cell


def read_json(export: dict[str, Any], label_attribute: str | None) -> list[Drawing]:
    photos = export.get("_via_img_metadata", export).values()
    if not all(isinstance(photo, dict) and "regions" in photo for photo in photos):
        raise ValueError("this is no export of Label Studio, Labelme, VIA or COCO")
    regions = []
    for photo in photos:
        # Version 1 keeps regions in a dict, and version 2 in a list.
        listed = photo["regions"]
        listed = listed.values() if isinstance(listed, dict) else listed
        regions += [(photo["filename"], region) for region in listed or [None]]
    return _drawings(regions, label_attribute)


def read_csv(text: str, label_attribute: str | None) -> list[Drawing]:
    csv.field_size_limit(_CELL_LIMIT)
    try:
        rows = [row for row in csv.DictReader(io.StringIO(text.lstrip("#"))) if row["filename"]]
    except csv.Error as error:
        raise ValueError(str(error)) from error
    regions = []
    for row in rows:
        shape = json.loads(row["region_shape_attributes"])
        region = {
            "shape_attributes": shape,
            "region_attributes": json.loads(row["region_attributes"]),
        }
        regions.append((row["filename"], region if shape else None))
    return _drawings(regions, label_attribute)


def _drawings(regions: Iterable[tuple[str, Any]], label_attribute: str | None) -> list[Drawing]:
    shapes: dict[str, list[Shape]] = {}
    for photo, region in regions:
        found = shapes.setdefault(str(photo), [])
        if region:
            labels = _labels(region.get("region_attributes") or {}, label_attribute)
            found += [_shape(label, region["shape_attributes"]) for label in labels]
    return [Drawing(photo, None, found) for photo, found in shapes.items()]


def _labels(attributes: dict[str, Any], name: str | None) -> list[str]:
    filled = {key: value for key, value in attributes.items() if value}
    if name is None and len(filled) > 1:
        raise ValueError(
            f"a region has the attributes {', '.join(filled)}; "
            "name the label's in dataset.toml as label_attribute"
        )
    value = filled.get(name, "") if name else next(iter(filled.values()), "")
    if isinstance(value, dict):  # check boxes
        return [label for label, ticked in value.items() if ticked] or [""]
    return [str(value)]


def _shape(label: str, s: dict[str, Any]) -> Shape:
    match s["name"]:
        case "polygon":
            return drawing.polygon(label, [*zip(s["all_points_x"], s["all_points_y"], strict=True)])
        case "rect":
            box = (s["x"], s["y"], s["x"] + s["width"], s["y"] + s["height"])
            return drawing.rectangle(label, box)
        case "circle":
            return drawing.ellipse(label, (s["cx"], s["cy"]), (s["r"], s["r"]))
        case "ellipse":
            degrees = math.degrees(s.get("theta", 0))
            return drawing.ellipse(label, (s["cx"], s["cy"]), (s["rx"], s["ry"]), degrees)
        case other:
            return drawing.Arealess(label, str(other))
