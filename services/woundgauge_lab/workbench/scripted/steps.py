"""The steps of scripted labelling, one photo at a time."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.surfaces import WOUND
from woundgauge_lab.workbench.classes import NONE, UNSURE
from woundgauge_lab.workbench.photos import BorrowedPhoto, Library
from woundgauge_lab.workbench.scripted.edits import CaseEdits, Painter
from woundgauge_lab.workbench.scripted.pictures import check_picture, contact_sheet, regions_picture
from woundgauge_lab.workbench.scripted.view import (
    SIDE,
    View,
    box_around,
    cut,
    fit,
    numbered_regions,
)
from woundgauge_lab.workbench.store import Box, Kind, LabelStore, Record

_library = cache(Library)


def write_sheets(
    photos: Sequence[BorrowedPhoto], prefix: Path, columns: int, rows: int, side: int
) -> Iterator[Path]:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    for number, first in enumerate(range(0, len(photos), columns * rows), 1):
        tiles = []
        for photo in photos[first : first + columns * rows]:
            pixels, wound = photo.pixels(), photo.published_wound()
            box = box_around(wound and wound.present, pixels.shape[1::-1], margin=0.2)
            tiles.append((f"{photo.source} {photo.case.split}", fit(cut(pixels, box), side)))
        path = prefix.with_name(f"{prefix.name}-{number:02}.png")
        contact_sheet(tiles, columns, side).save(path, compress_level=1)
        yield path


def render(photo: BorrowedPhoto, work: Path, box: Box | None, regions: int, blind: bool) -> str:
    pixels = photo.pixels()
    height, width = pixels.shape[:2]
    published = None if blind else photo.published_wound()
    wound = published.present if published and published.present.any() else None
    left, top, right, bottom = box or box_around(wound, (width, height))
    box = max(0, left), max(0, top), min(width, right), min(height, bottom)
    if min(box[2] - box[0], box[3] - box[1]) < 8:
        message = f"the box leaves under 8 pixels of this {width} x {height} photo"
        raise InvalidInputError("BAD_BOX", message)
    crop = fit(cut(pixels, box), SIDE)
    numbered = numbered_regions(crop, regions)
    work.mkdir(parents=True, exist_ok=True)
    view = View(photo.dataset.root.parent, box, numbered, wound is not None, time.time())
    view.save(work / f"{photo.id}.npz")
    path = work / f"{photo.id}.png"
    outline = None if wound is None else cut(wound, box)
    regions_picture(photo.source, crop, numbered, outline).save(path, compress_level=1)
    return (
        f"{path}  {photo.case.split}, photo {width}x{height}, box {','.join(map(str, box))}, "
        f"{numbered.max()} regions, {'no ' if wound is None else ''}published outline"
    )


def apply(case: CaseEdits, work: Path, store: LabelStore, annotator: str, kind: Kind) -> str:
    view = View.load(work / f"{case.source.replace('/', '-', 1)}.npz")
    (photo,) = _library(view.data).select(case.source)
    pixels = photo.pixels()
    record = Record(annotator=annotator, kind=kind)
    mask = np.full(pixels.shape[:2], UNSURE, np.uint8)
    if case.start == "saved":
        if (saved := store.load(annotator, photo.id)) is None:
            raise InvalidInputError("NO_LABEL", f"{annotator} has no saved label of it")
        mask, record = saved
    elif case.start == "published":
        record.started_from = "published"
    fresh = np.zeros(mask.shape, bool)
    cut(fresh, view.box)[:] = True
    for box in record.viewed:
        cut(fresh, box)[:] = False
    mask[fresh] = _published(photo, store)[fresh] if record.started_from == "published" else NONE

    painter = Painter(cut(mask, view.box), view.regions, store.classes)
    idle = [edit.line for edit in case.edits if not painter.apply(edit)]
    record.finished = True
    record.seconds = view.age_seconds + (0 if view.box in record.viewed else record.seconds)
    record.note = case.note or record.note
    record.viewed = list(dict.fromkeys([*record.viewed, view.box]))
    record.saw_published_outline |= view.outline_shown
    store.save(photo.row, mask, record)

    path = work / f"{photo.id}.check.png"
    crop = fit(cut(pixels, view.box), SIDE)
    picture = check_picture(photo.source, crop, cut(mask, view.box), store.classes)
    picture.save(path, compress_level=1)
    return "  ".join([str(path), *(f"(line {line} changed nothing)" for line in idle)])


def _published(photo: BorrowedPhoto, store: LabelStore) -> Pixels:
    wound = photo.published_wound()
    if wound is None:
        raise InvalidInputError("NO_OUTLINE", "it has no published outline; start from `blank`")
    bed = next(each.value for each in store.classes if each.name == WOUND)
    return np.where(wound.known, np.where(wound.present, bed, NONE), UNSURE)
