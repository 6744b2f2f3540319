"""Compares the finished labels of one photo."""

import base64
from collections.abc import Iterator
from functools import reduce

import numpy as np
from PIL import ImageColor

from woundgauge.arrays import Mask, Pixels
from woundgauge_lab.workbench.classes import NONE, UNSURE, UNSURE_CLASS, surface_tables
from woundgauge_lab.workbench.crops import box_around, cut, fit, jpeg, mark
from woundgauge_lab.workbench.store import LabelStore, Record
from woundgauge_verification.datasets import Dataset, Label
from woundgauge_verification.datasets.consensus import consensus
from woundgauge_verification.metrics.counts import count, metric

_SIDE = 640
_DISPUTED = (255, 120, 0)


class Review:
    def __init__(self, store: LabelStore, case_id: str, pixels: Pixels) -> None:
        dataset = Dataset.load(store.root)
        self._voters = {voter.annotator for voter in dataset.voters(case_id)}
        saved = [
            label
            for each in dataset.annotations[case_id]
            if (label := store.load(each.annotator, case_id, pixels.shape[:2]))
        ]
        drawn = reduce(np.logical_or, ((mask != NONE) & (mask != UNSURE) for mask, _ in saved))
        box = box_around(drawn, pixels.shape[1::-1], margin=0.15)
        self._labels = [(cut(mask, box), record) for mask, record in saved]
        self.annotator_count = len(saved)
        self._crop = fit(cut(pixels, box), _SIDE)
        self._tables = surface_tables(store.classes)
        self._colours = {each.name: ImageColor.getrgb(each.colour) for each in store.classes}

    @property
    def surfaces(self) -> list[str]:
        """Those that someone marked, or all if nobody marked any."""
        return [
            name
            for name, table in self._tables.items()
            if any(np.isin(mask, table["values"]).any() for mask, _ in self._labels)
        ] or list(self._tables)

    def tiles(self, surface: str) -> Iterator[dict[str, str]]:
        table, colour = self._tables[surface], self._colours[surface]
        labels = [
            (Label(np.isin(mask, table["values"]), ~np.isin(mask, table["ignore"])), record)
            for mask, record in self._labels
        ]
        votes = [label for label, record in labels if record.annotator in self._voters]
        agreed = consensus(votes)
        someone = reduce(np.logical_or, (label.present for label, _ in labels))
        not_all = reduce(np.logical_or, (label.known & ~label.present for label, _ in labels))
        yield self._tile(f"Consensus of {len(votes)}", agreed.present, colour, ~agreed.known)
        disputed = someone & not_all
        share = disputed.sum() / max(1, someone.sum())
        yield self._tile(f"Where they differ: {share:.0%} of all marked", disputed, _DISPUTED)
        for label, record in labels:
            yield self._tile(
                self._caption(label, record, agreed), label.present, colour, ~label.known
            )

    def _caption(self, label: Label, record: Record, agreed: Label) -> str:
        both_sure = Label(agreed.present, agreed.known & label.known)
        overlap = float(metric("IoU", count(both_sure, label.present)))
        facts = [record.kind, "blind" if record.started_from == "blank" else record.started_from]
        facts += ["edited after review"] * record.edited_after_review
        facts += ["no vote"] * (record.annotator not in self._voters)
        score = "" if np.isnan(overlap) else f": IoU {overlap:.2f} with the consensus"
        return f"{record.annotator} ({', '.join(facts)}){score}"

    def _tile(
        self, caption: str, present: Mask, colour: tuple[int, ...], unknown: Mask | None = None
    ) -> dict[str, str]:
        picture = self._crop.copy()
        if unknown is not None:
            mark(picture, unknown, ImageColor.getrgb(UNSURE_CLASS.colour), 0.6)
        mark(picture, present, colour, 0.3, edge=2)
        address = f"data:image/jpeg;base64,{base64.b64encode(jpeg(picture)).decode()}"
        return {"caption": caption, "picture": address}
