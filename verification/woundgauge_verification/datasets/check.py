"""What would make a figure wrong: faults within a dataset, and leaks between splits."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Protocol

from woundgauge.errors import WoundgaugeError
from woundgauge_verification.datasets.cases import SPLITS, Case
from woundgauge_verification.datasets.dataset import Dataset, photo_size, size_mismatch
from woundgauge_verification.files import FileError

_DIGEST_LENGTH = 16  # as a bundle records it


class TrainingData(Protocol):
    """As in a bundle's manifest, and in the device's description."""

    @property
    def train_groups(self) -> Sequence[str]: ...
    @property
    def tune_groups(self) -> Sequence[str]: ...
    @property
    def train_photo_digests(self) -> Sequence[str]: ...
    @property
    def tune_photo_digests(self) -> Sequence[str]: ...


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def find_faults(dataset: Dataset, splits: Collection[str] = SPLITS) -> Iterator[str]:
    try:
        annotations = dataset.annotations
    except FileError as error:
        yield error.message
        return
    if not (dataset.cases or annotations):
        yield f"{dataset.name}: the dataset is empty"
    for case in dataset.cases:
        if case.split in splits and (fault := _fault_of(dataset, case)):
            yield f"{dataset.name}/{case.id}: {fault}"


def _fault_of(dataset: Dataset, case: Case) -> str | None:
    if case.image is None:
        return f"its source {case.columns['source']} is not among the datasets given"
    if not case.image.is_file():
        return f"the photo {case.image} is missing"
    try:
        size, opinions = photo_size(case.image), dataset.opinions(case)
    except WoundgaugeError as error:
        return error.message
    about = dataset.description
    if about.surfaces and not any(opinions) and not dataset.class_of(case):
        return "it has no finished label"
    if about.classes and not about.surfaces and not case.columns.get("label"):
        return "its label is empty"
    # A label in no class is allowed, but a near miss would drop the case unseen.
    typed, declared = case.columns.get("label", ""), [*chain(*about.classes.values())]
    if not dataset.class_of(case) and (meant := get_close_matches(typed.lower(), declared, 1, 0.8)):
        return f"its label {typed!r} is in no class; write {meant[0]!r}, or a clearly other label"
    for label in (label for opinion in opinions for label in opinion.values()):
        if label.size != size:
            return size_mismatch(dataset.voters(case.id)[0].path, case, label.size, size).message
    return None


def find_leaks(
    datasets: Sequence[Dataset], training: Sequence[TrainingData], judged: Collection[str]
) -> Iterator[str]:
    """Groups and files in two splits, and those of a `judged` split that shaped the bundle."""
    trained = {("group", name) for data in training for name in data.train_groups}
    trained |= {("photo", digest) for data in training for digest in data.train_photo_digests}
    tuned = {("group", name) for data in training for name in data.tune_groups}
    tuned |= {("photo", digest) for data in training for digest in data.tune_photo_digests}
    places: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for dataset in datasets:
        for case in dataset.cases:
            keys = [("group", case.group)]
            if case.image and case.image.is_file():
                keys.append(("photo", file_digest(case.image)[:_DIGEST_LENGTH]))
            for key in keys:
                places[key].setdefault(case.split, f"{dataset.name}/{case.id}")
    for key, cases in places.items():
        what = f"the group {key[1]}" if key[0] == "group" else "the photo"
        if len(cases) > 1:
            named = " and ".join(f"{case} ({split})" for split, case in cases.items())
            yield f"{named} share {what}"
        for split, name in cases.items():
            if split in judged and split != "train" and key in trained:
                yield f"{name} ({split}): the bundle was trained on {what}"
            elif split in judged and split == "test" and key in tuned:
                yield f"{name} ({split}): the bundle was tuned on {what}"
