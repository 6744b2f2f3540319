"""COCO instances, painted by pycocotools."""

import re
from functools import partial
from typing import Any

import numpy as np

from woundgauge.arrays import Mask
from woundgauge_verification.datasets.formats import drawing
from woundgauge_verification.datasets.formats.drawing import Bitmap, Drawing, Shape
from woundgauge_verification.datasets.label import Size


def read(export: dict[str, Any]) -> list[Drawing]:
    # Ids are compared as text: VIA writes one as a number here and as a string there.
    labels = {str(category["id"]): str(category["name"]) for category in export["categories"]}
    drawings = {
        str(i["id"]): Drawing(str(i["file_name"]), drawing.stated_size(i["width"], i["height"]), [])
        for i in export["images"]
    }
    for annotation in export["annotations"]:
        target = drawings[str(annotation["image_id"])]
        assert target.size
        target.shapes.append(
            _shape(labels[str(annotation["category_id"])], annotation, target.size)
        )
    return list(drawings.values())


def _shape(label: str, annotation: dict[str, Any], size: Size) -> Shape:
    segmentation = annotation.get("segmentation")
    if not segmentation:
        left, top, width, height = annotation["bbox"]
        return drawing.rectangle(label, (left, top, left + width, top + height))
    if isinstance(segmentation, dict):
        if segmentation["size"] != [size[1], size[0]]:
            raise ValueError(f"a mask of {label!r} is not the size of its photo")
        return Bitmap(label, partial(_runs, segmentation, size))
    # VIA writes a single ring without the list around it.
    rings = segmentation if isinstance(segmentation[0], list) else [segmentation]
    closed = [points for points in map(drawing.as_points, rings) if len(points) > 2]
    if not closed:
        return drawing.Arealess(label, "line")
    return Bitmap(label, partial(_rings, [ring.ravel().tolist() for ring in closed], size))


def _rings(rings: list[list[float]], size: Size) -> Mask:
    from pycocotools import mask

    return np.asarray(mask.decode(mask.merge(mask.frPyObjects(rings, size[1], size[0]))), bool)


def _runs(runs: Any, size: Size) -> Mask:
    counts = runs["counts"]
    return drawing.from_runs(
        counts if isinstance(counts, list) else _unpacked(counts), size[::-1]
    ).T


def _unpacked(code: str) -> list[int]:
    """Read here because pycocotools writes past its buffers on a damaged code.

    A length is signed, five bits to a character. From the fourth, it adds to the last but one.
    """
    numbers = re.findall("[P-o]{0,6}[0-O]", code)
    if "".join(numbers) != code:
        raise ValueError("a mask's run lengths are damaged")
    lengths: list[int] = []
    for number in numbers:
        value = sum((ord(char) - 48 & 31) << 5 * place for place, char in enumerate(number))
        if value >> 5 * len(number) - 1:
            value -= 1 << 5 * len(number)
        lengths.append(value + (lengths[-2] if len(lengths) > 2 else 0))
    return lengths
