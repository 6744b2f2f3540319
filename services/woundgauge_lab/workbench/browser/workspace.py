"""One annotator's work on one folder: all that the page can ask for."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge_lab.workbench.browser.prediction import predict
from woundgauge_lab.workbench.browser.review import Review
from woundgauge_lab.workbench.browser.runs import paint_runs, to_runs
from woundgauge_lab.workbench.classes import NONE
from woundgauge_lab.workbench.crops import Box, cut
from woundgauge_lab.workbench.photos import Entry
from woundgauge_lab.workbench.regions import METHODS, propose
from woundgauge_lab.workbench.store import LabelStore, Record
from woundgauge_verification.datasets.description import Kind


class Change(BaseModel):
    """Only the pixels that changed, so that two tabs' changes merge."""

    id: str = Field(min_length=1, max_length=100)
    size: tuple[int, int]
    runs: list[int]
    seconds: float = Field(ge=0, allow_inf_nan=False)
    finished: bool


class Proposal(BaseModel):
    box: Box
    method: str
    parameters: dict[str, int] = {}
    gamma: float = Field(default=1, ge=0.1, le=10)


class Workspace:
    def __init__(
        self,
        entries: Sequence[Entry],
        store: LabelStore,
        annotator: str,
        kind: Kind | None = None,
        blind: bool = False,
    ) -> None:
        self.entries = {entry.id: entry for entry in entries}
        self.store = store
        self.annotator = annotator
        self.kind = store.kind_of(annotator, kind, "person")
        self.blind = blind
        folder = bytes(store.folder_of(annotator).resolve())
        self.id = hashlib.sha256(folder).hexdigest()[:16]
        self.pixels = lru_cache(maxsize=3)(lambda case_id: self.entries[case_id].pixels())

    def session(self) -> dict[str, Any]:
        states = {
            name: "finished" if record.finished else "started"
            for name, record in self.store.records(self.annotator).items()
        }
        return {
            "workspace": self.id,
            "annotator": self.annotator,
            "kind": self.kind,
            "blind": self.blind,
            "classes": [each.model_dump() for each in self.store.classes],
            "methods": {
                name: {"title": method.title, "parameters": list(map(asdict, method.parameters))}
                for name, method in METHODS.items()
            },
            "photos": [
                {"id": name, "name": entry.name, "state": states.get(name, "new")}
                for name, entry in self.entries.items()
            ],
        }

    def label(self, case_id: str) -> dict[str, Any]:
        mask, record = self._load(case_id)
        return {"runs": to_runs(mask), "record": record.model_dump()}

    def regions(self, case_id: str, asked: Proposal) -> Pixels:
        pixels = self.pixels(case_id)
        left, top, right, bottom = asked.box
        if not (0 <= left < right <= pixels.shape[1] and 0 <= top < bottom <= pixels.shape[0]):
            raise InvalidInputError("BAD_BOX", "The view is outside the photo")
        return propose(cut(pixels, asked.box), asked.method, asked.parameters, asked.gamma)

    def change(self, case_id: str, change: Change) -> Record:
        with self._editing(case_id) as (mask, record):
            if change.size != mask.shape[::-1]:
                raise InvalidInputError("PHOTO_CHANGED", "The photo has changed size.")
            paint_runs(mask, change.runs, {NONE, *(each.value for each in self.store.classes)})
            # A change whose reply was lost comes again.
            if change.id != record.last_change:
                record.seconds = round(record.seconds + change.seconds, 2)
                record.revision += 1
                record.last_change = change.id
            record.finished = change.finished
            record.edited_after_review |= record.saw_others and bool(change.runs)
        return record

    def prediction(self, case_id: str) -> list[int]:
        """Recorded before it is shown and for good, since an undo does not unsee it."""
        if self.blind:
            raise InvalidInputError("BLIND", "This session is blind to the device.")
        found, digest = predict(self.entries[case_id].read(), self.store.classes)
        with self._editing(case_id) as (_, record):
            record.started_from, record.bundle_digest = "prediction", digest
        return to_runs(found)

    def review(self, case_id: str, surface: str | None) -> dict[str, Any]:
        with self._editing(case_id) as (_, record):
            if not record.finished:
                raise InvalidInputError("NOT_FINISHED", "Finish your own label first.")
            review = Review(self.store, case_id, self.pixels(case_id))
            record.saw_others |= review.annotator_count > 1
        surfaces = review.surfaces
        shown = surface if surface in surfaces else surfaces[0]
        return {"surfaces": surfaces, "tiles": list(review.tiles(shown))}

    def _load(self, case_id: str) -> tuple[Pixels, Record]:
        shape = self.pixels(case_id).shape[:2]
        with self.store.lock:
            saved = self.store.load(self.annotator, case_id, shape)
        return saved or (
            np.zeros(shape, np.uint8),
            Record(annotator=self.annotator, kind=self.kind),
        )

    @contextmanager
    def _editing(self, case_id: str) -> Iterator[tuple[Pixels, Record]]:
        """Works on what is on disk, which another server may have changed."""
        with self.store.lock:
            mask, record = self._load(case_id)
            yield mask, record
            self.store.save(self.entries[case_id].row, mask, record)
