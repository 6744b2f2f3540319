"""CVAT for images 1.1."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from woundgauge_verification.datasets.formats import drawing
from woundgauge_verification.datasets.formats.drawing import Bitmap, Drawing, Shape
from woundgauge_verification.datasets.label import Size

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def read(xml: bytes) -> list[Drawing]:
    from defusedxml.ElementTree import fromstring

    root = fromstring(xml)
    if root.tag != "annotations" or root.find("track") is not None:
        raise ValueError('export from CVAT as "CVAT for images 1.1"')
    images = root.findall("image")
    uses = Counter(image.attrib["name"] for image in images)
    drawings = []
    for image in images:
        name = image.attrib["name"]
        size = drawing.stated_size(image.attrib["width"], image.attrib["height"])
        shapes = [_shape(element, size) for element in image if element.tag != "tag"]
        # A project's export has a folder for each subset.
        photo = f"{image.get('subset', '')}/{name}" if uses[name] > 1 else name
        drawings.append(Drawing(photo, size, shapes))
    return drawings


def _shape(element: "Element", size: Size) -> Shape:
    def numbers(*names: str) -> list[float]:
        return [float(element.attrib[name]) for name in names]

    label, degrees = element.attrib["label"], float(element.get("rotation", 0))
    match element.tag:
        case "polygon":
            return drawing.polygon(label, re.split("[,;]", element.attrib["points"]))
        case "box":
            return drawing.rectangle(label, numbers("xtl", "ytl", "xbr", "ybr"), degrees)
        case "ellipse":
            return drawing.ellipse(label, numbers("cx", "cy"), numbers("rx", "ry"), degrees)
        case "mask":
            runs = [int(length) for length in element.attrib["rle"].split(",")]
            patch = drawing.stated_size(*numbers("width", "height"))
            left, top = map(int, drawing.as_points(numbers("left", "top"))[0])
            return Bitmap(
                label, lambda: drawing.placed(drawing.from_runs(runs, patch), left, top, size)
            )
        case other:
            return drawing.Arealess(label, other)
