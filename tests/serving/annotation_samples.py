"""One small, good file in each annotation format, with every kind of shape that it can hold."""

import base64

import numpy as np

from pictures import encoded
from woundgauge_verification.datasets.description import Description

SIZE = 40, 30
DESCRIPTION = Description(title="Fuzz", surfaces={"wound": {"labels": ["wound"], "values": [255]}})
_CORNERS = [[5, 5], [30, 6], [20, 25]]
_MASK = encoded(np.pad(np.full((10, 20), 255, np.uint8), 10))


def _brush():
    """One run that fills the canvas."""
    length = SIZE[0] * SIZE[1] * 4
    bits = f"{length:032b}{7:05b}{0xFFFF:016b}100{length - 1:016b}{255:08b}"
    return [*int(bits, 2).to_bytes(len(bits) // 8)]


_LABEL_STUDIO = {
    "polygon": {"points": _CORNERS},
    "rectangle": {"x": 10, "y": 10, "width": 30, "height": 20, "rotation": 15},
    "ellipse": {"x": 50, "y": 50, "radiusX": 10, "radiusY": 20},
    "brush": {"rle": _brush()},
}
_VIA = [
    {"name": "polygon", "all_points_x": [5, 30, 20], "all_points_y": [5, 6, 25]},
    {"name": "rect", "x": 2, "y": 2, "width": 9, "height": 9},
    {"name": "circle", "cx": 20, "cy": 15, "r": 5},
    {"name": "ellipse", "cx": 20, "cy": 15, "rx": 5, "ry": 3, "theta": 0.4},
]
_COCO = [
    [[5, 5, 30, 6, 20, 25]],
    {"size": [30, 40], "counts": [100, 50, 1050]},
    {"size": [30, 40], "counts": "f9:d00000000000000000000000000000000000000R9"},
    [],
]

SAMPLES = {
    "mask.png": _MASK,
    "labelme.json": {
        "imagePath": "a.jpg",
        "imageWidth": 40,
        "imageHeight": 30,
        "imageData": base64.b64encode(_MASK).decode(),
        "shapes": [
            {"label": "wound", "shape_type": kind, "points": _CORNERS, **more}
            for kind, more in {
                **{kind: {} for kind in ("polygon", "rectangle", "circle", "point", "linestrip")},
                "mask": {"mask": base64.b64encode(_MASK).decode()},
            }.items()
        ],
    },
    "label_studio.json": [
        {
            "data": {"image": "/data/upload/1/0123abcd-a.jpg"},
            "annotations": [
                {
                    "completed_by": 1,
                    "result": [
                        {
                            "id": kind,
                            "type": f"{kind}labels",
                            "original_width": 40,
                            "original_height": 30,
                            "value": {f"{kind}labels": ["wound"], **value},
                        }
                        for kind, value in _LABEL_STUDIO.items()
                    ],
                }
            ],
        }
    ],
    "coco.json": {
        "categories": [{"id": 1, "name": "wound"}],
        "images": [{"id": 1, "file_name": "a.jpg", "width": 40, "height": 30}],
        "annotations": [
            {"image_id": 1, "category_id": 1, "bbox": [2, 2, 9, 9], "segmentation": each}
            for each in _COCO
        ],
    },
    "via.json": {
        "a.jpg1": {
            "filename": "a.jpg",
            "regions": [
                {"shape_attributes": shape, "region_attributes": {"kind": "wound"}}
                for shape in _VIA
            ],
        }
    },
    "via.csv": "filename,region_shape_attributes,region_attributes\n"
    'a.jpg,"{""name"":""circle"",""cx"":20,""cy"":15,""r"":5}","{""kind"":""wound""}"\n',
    "cvat.xml": """<?xml version="1.0" encoding="utf-8"?>
        <annotations><image name="a.jpg" width="40" height="30">
        <polygon label="wound" points="5,5;30,6;20,25"/>
        <box label="wound" xtl="2" ytl="2" xbr="11" ybr="11" rotation="15"/>
        <ellipse label="wound" cx="20" cy="15" rx="5" ry="3"/>
        <mask label="wound" rle="2, 8, 2" left="3" top="4" width="4" height="3"/>
        </image></annotations>""",
}
