"""The steps of scripted labelling, one photo at a time."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.surfaces import WOUND
from woundgauge_lab.workbench.classes import NONE, UNSURE
from woundgauge_lab.workbench.crops import Box, box_around, cut, fit
from woundgauge_lab.workbench.photos import Entry, plain_name
from woundgauge_lab.workbench.scripted.edits import CaseEdits, Painter
from woundgauge_lab.workbench.scripted.library import Library
from woundgauge_lab.workbench.scripted.pictures import check_picture, contact_sheet, regions_picture
from woundgauge_lab.workbench.scripted.view import SIDE, View, numbered_regions
from woundgauge_lab.workbench.store import LabelStore, Record
from woundgauge_verification.datasets.description import Kind


def _scratch(work: Path, source: str, suffix: str) -> Path:
    return work / f"{plain_name(source.replace('/', '-', 1))}{suffix}"


def write_sheets(
    photos: Mapping[str, Entry], prefix: Path, columns: int, rows: int, side: int
) -> Iterator[Path]:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    for number, first in enumerate(range(0, len(photos), columns * rows), 1):
        tiles = []
        for source, photo in list(photos.items())[first : first + columns * rows]:
            pixels, wound = photo.pixels(), photo.published_wound()
            box = box_around(wound.present if wound else None, pixels.shape[1::-1], margin=0.2)
            tiles.append((f"{source} {photo.row['split']}", fit(cut(pixels, box), side)))
        path = prefix.with_name(f"{prefix.name}-{number:02}.png")
        contact_sheet(tiles, columns, side).save(path, compress_level=1)
        yield path


def render(
    source: str, photo: Entry, data: Path, work: Path, box: Box | None, regions: int, blind: bool
) -> str:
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
    view = View(data, box, numbered, wound is not None, time.time())
    view.save(_scratch(work, source, ".npz"))
    path = _scratch(work, source, ".png")
    outline = None if wound is None else cut(wound, box)
    regions_picture(source, crop, numbered, outline).save(path, compress_level=1)
    return (
        f"{path}  {photo.row['split']}, photo {width}x{height}, box {','.join(map(str, box))}, "
        f"{numbered.max()} regions, {'no ' if wound is None else ''}published outline"
    )


def apply(case: CaseEdits, work: Path, store: LabelStore, annotator: str, kind: Kind) -> str:
    view = View.load(_scratch(work, case.source, ".npz"))
    photo = Library(view.data, store.root).select(case.source)[case.source]
    pixels = photo.pixels()
    record = Record(annotator=annotator, kind=kind)
    mask = np.full(pixels.shape[:2], UNSURE, np.uint8)
    if case.start == "saved":
        if (saved := store.load(annotator, photo.id, mask.shape)) is None:
            raise InvalidInputError("NO_LABEL", f"{annotator} has no saved label of it")
        mask, record = saved
        # A label from the browser covers the whole photo.
        record.viewed = record.viewed or [(0, 0, pixels.shape[1], pixels.shape[0])]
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

    path = _scratch(work, case.source, ".check.png")
    crop = fit(cut(pixels, view.box), SIDE)
    picture = check_picture(case.source, crop, cut(mask, view.box), store.classes)
    picture.save(path, compress_level=1)
    return "  ".join([str(path), *(f"(line {line} changed nothing)" for line in idle)])


def _published(photo: Entry, store: LabelStore) -> Pixels:
    wound = photo.published_wound()
    if wound is None:
        raise InvalidInputError("NO_OUTLINE", "it has no published outline; start from `blank`")
    bed = next((each.value for each in store.classes if each.name == WOUND), None)
    if bed is None:
        raise InvalidInputError("NO_CLASS", "these labels have no class wound; start from `blank`")
    return np.where(wound.known, np.where(wound.present, bed, NONE), UNSURE)
