"""Exports one annotator's finished labels to COCO or Labelme, with the upright photos."""

import base64
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from pycocotools import mask as coco_mask

from woundgauge.arrays import Mask
from woundgauge_lab.workbench.classes import UNSURE, UNSURE_CLASS, surface_tables
from woundgauge_lab.workbench.crops import encode, jpeg
from woundgauge_lab.workbench.photos import Entry
from woundgauge_lab.workbench.store import LabelStore, Record
from woundgauge_verification.files import FileError


@dataclass(frozen=True)
class _Labelled:
    photo: Path
    width: int
    height: int
    surfaces: dict[str, Mask]  # those that are present, the whole bed before its tissues
    record: Record

    @property
    def provenance(self) -> dict[str, Any]:
        return self.record.model_dump(
            include={"annotator", "kind", "started_from", "seconds", "edited_after_review"}
        )


def export(
    store: LabelStore, entries: Iterable[Entry], annotator: str, file_format: str, to: Path
) -> int:
    """Returns the number of photos."""
    finished = {name for name, record in store.records(annotator).items() if record.finished}
    chosen = [entry for entry in entries if entry.id in finished]
    if not chosen:
        raise FileError(store.root, f"{annotator} has finished no label")
    if missing := next((entry for entry in chosen if entry.path is None), None):
        raise FileError(store.root, f"give --data the folder that has {missing.row['source']}")
    if to.exists() and any(to.iterdir()):
        raise FileError(to, "this folder is not empty")
    to.mkdir(parents=True, exist_ok=True)
    values = {name: table["values"] for name, table in surface_tables(store.classes).items()}
    values = dict(sorted(values.items(), key=lambda item: -len(item[1])))
    values[UNSURE_CLASS.name] = [UNSURE]
    labelled = _with_photos(store, chosen, annotator, values, to)
    if file_format == "coco":
        (to / "annotations.json").write_text(json.dumps(_coco(labelled, list(values))))
    else:
        for each in labelled:
            each.photo.with_suffix(".json").write_text(json.dumps(_labelme(each)))
    return len(chosen)


def _with_photos(
    store: LabelStore, entries: list[Entry], annotator: str, values: dict[str, list[int]], to: Path
) -> Iterator[_Labelled]:
    for entry in entries:
        pixels = entry.pixels()
        if (saved := store.load(annotator, entry.id, pixels.shape[:2])) is None:
            raise FileError(store.folder_of(annotator), f"{entry.id}.png is missing")
        mask, record = saved
        photo = to / f"{entry.id}.jpg"
        photo.write_bytes(jpeg(pixels))
        surfaces = {name: np.isin(mask, each) for name, each in values.items()}
        present = {name: surface for name, surface in surfaces.items() if surface.any()}
        yield _Labelled(photo, mask.shape[1], mask.shape[0], present, record)


def _coco(labelled: Iterable[_Labelled], names: list[str]) -> dict[str, Any]:
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for number, each in enumerate(labelled, 1):
        size = {"width": each.width, "height": each.height}
        images.append({"id": number, "file_name": each.photo.name, **size, **each.provenance})
        for name, surface in each.surfaces.items():
            runs = coco_mask.encode(np.asfortranarray(surface, np.uint8))
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": number,
                    "category_id": names.index(name) + 1,
                    "segmentation": {"size": runs["size"], "counts": runs["counts"].decode()},
                    "area": int(surface.sum()),
                    "bbox": coco_mask.toBbox(runs).tolist(),
                    "iscrowd": 0,
                }
            )
    return {
        "info": {"description": "Labels from the woundgauge workbench"},
        "images": images,
        "annotations": annotations,
        "categories": [{"id": number, "name": name} for number, name in enumerate(names, 1)],
    }


def _labelme(each: _Labelled) -> dict[str, Any]:
    return {
        "version": "5.4.0",  # the first with mask shapes
        "flags": {},
        "shapes": [
            {"label": name, "group_id": None, "flags": {}, **shape}
            for name, surface in each.surfaces.items()
            for shape in _labelme_shapes(surface)
        ],
        "imagePath": each.photo.name,
        "imageData": None,
        "imageHeight": each.height,
        "imageWidth": each.width,
        **each.provenance,
    }


def _labelme_shapes(surface: Mask) -> Iterator[dict[str, Any]]:
    """A polygon for each piece; a piece that no polygon can hold, such as a ring, is a mask."""
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(surface.astype(np.uint8))
    for number, (x, y, width, height, _) in enumerate(boxes[1:].tolist(), 1):
        piece = (pieces[y : y + height, x : x + width] == number).astype(np.uint8)
        edges, _ = cv2.findContours(piece, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=(x, y))
        if len(edges) == 1 and len(edges[0]) >= 3:
            yield {"shape_type": "polygon", "points": edges[0].reshape(-1, 2).tolist()}
        else:
            yield {
                "shape_type": "mask",
                "points": [[x, y], [x + width - 1, y + height - 1]],
                "mask": base64.b64encode(encode(piece, "PNG")).decode(),
            }
