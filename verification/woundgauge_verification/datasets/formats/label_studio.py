"""Label Studio's JSON export: polygons, rectangles, ellipses and brush strokes."""

import re
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np

from woundgauge.arrays import Mask
from woundgauge_verification.datasets.formats import drawing
from woundgauge_verification.datasets.formats.drawing import Bitmap, Drawing, Shape
from woundgauge_verification.datasets.label import Size

_SHAPES = ("polygon", "rectangle", "ellipse", "brush", "keypoint", "vector", "bitmask")


def read(tasks: list[Any]) -> list[Drawing]:
    if not all(isinstance(task, dict) and "annotations" in task for task in tasks):
        raise ValueError('export from Label Studio as "JSON", not "JSON-MIN"')
    return [
        _drawing(_photo(task["data"]), annotation)
        for task in tasks
        for annotation in task["annotations"]
        if not annotation.get("was_cancelled")
    ]


def _photo(data: dict[str, Any]) -> str:
    address = urlsplit(data.get("image") or next(iter(data.values()), ""))
    path = PurePosixPath(parse_qs(address.query).get("d", [unquote(address.path)])[0])
    if "upload" in path.parts:  # an uploaded file gets a random prefix
        return re.sub(r"^[0-9a-f]{8}-", "", path.name)
    return str(path)


def _drawing(photo: str, annotation: dict[str, Any]) -> Drawing:
    # A region's label is in its own result, or in another with the same id.
    labels: dict[object, list[str]] = {}
    for index, result in enumerate(annotation["result"]):
        if result["type"].endswith("labels"):
            labels.setdefault(result.get("id", index), []).extend(result["value"][result["type"]])
    size, shapes = None, []
    for index, result in enumerate(annotation["result"]):
        if (kind := result["type"].removesuffix("labels")) in _SHAPES:
            size = drawing.stated_size(result["original_width"], result["original_height"])
            names = result["value"].get(result["type"]) or labels.get(result.get("id", index))
            shapes += [_shape(str(name), kind, result["value"], size) for name in names or [""]]
    author = annotation.get("completed_by", "")
    author = author["id"] if isinstance(author, dict) else author
    return Drawing(photo, size, shapes, scalable=True, author=str(author))


def _shape(label: str, kind: str, value: dict[str, Any], size: Size) -> Shape:
    def pixels(percentages: Any) -> Any:
        return drawing.as_points(percentages) * size / 100

    degrees = float(value.get("rotation", 0))
    match kind:
        case "polygon":
            return drawing.polygon(label, pixels(value["points"]))
        case "rectangle":
            corner, extent = pixels([value[key] for key in ("x", "y", "width", "height")])
            return drawing.rectangle(label, [*corner, *corner + extent], degrees, pivot=corner)
        case "ellipse":
            centre, radii = pixels([value[key] for key in ("x", "y", "radiusX", "radiusY")])
            return drawing.ellipse(label, centre, radii, degrees)
        case "brush":
            return Bitmap(label, partial(_brush, bytes([*value["rle"]]), size))
        case "keypoint":
            return drawing.Arealess(label, kind)
        case _:
            raise ValueError(f"Label Studio's {kind} regions cannot be read; use polygons or brush")


def _brush(packed: bytes, size: Size) -> Mask:
    """The canvas's RGBA bytes, run-length coded in fields that ignore byte boundaries."""
    bits, position = "".join(f"{byte:08b}" for byte in packed), 0

    def take(count: int) -> int:
        nonlocal position
        position += count
        if position > len(bits):
            raise ValueError("a brush stroke is cut short")
        return int(bits[position - count : position], 2)

    length, word = take(32), take(5) + 1
    if length != size[0] * size[1] * 4:
        raise ValueError("a brush stroke is not the size of its photo")
    run_widths = [take(4) + 1 for _ in range(4)]
    rgba, filled = np.zeros(length, np.uint8), 0
    while filled < length:
        repeated = take(1)
        run = take(run_widths[take(2)]) + 1
        rgba[filled : filled + run] = take(word) if repeated else [take(word) for _ in range(run)]
        filled += run
    return rgba[3::4].reshape(size[::-1]) > 127
