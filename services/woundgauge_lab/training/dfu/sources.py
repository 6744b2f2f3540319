"""The photos that the classifier learns from: patches with a class, and outlined wounds."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from woundgauge.arrays import Mask, Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.photo import Photo, decode_photo
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import ABSENT, PRESENT, load_examples
from woundgauge_verification.datasets import Case, Dataset

_PATCH_SIDE = 256


@dataclass(frozen=True)
class Source:
    dataset: str
    case: Case
    pixels: Pixels
    ulcer: bool
    wound: Mask | None = None  # None where only the photo's class is known
    clear: Mask | None = None  # known to be no wound

    @property
    def photo(self) -> Photo:
        return Photo.of(self.pixels)


def load_sources(datasets: Sequence[Dataset], split: str) -> list[Source]:
    """People's labels only. Any open wound counts as an ulcer: a photo does not show its cause."""
    datasets = [dataset for dataset in datasets if dataset.description.kind != "model"]
    sources = []
    for example in load_examples(datasets, split, [WOUND]):
        if not example.healthy:
            wound, clear = (example.labels[WOUND] == code for code in (PRESENT, ABSENT))
            sources.append(
                Source(example.dataset, example.case, example.pixels, wound.any(), wound, clear)
            )
    outlined = {(source.dataset, source.case.id) for source in sources}
    for dataset in datasets:
        for case in dataset.cases:
            name = dataset.class_of(case)
            wanted = case.split == split and (dataset.name, case.id) not in outlined
            if wanted and case.image and name in ("ulcer", "healthy"):
                pixels = decode_photo(case.image.read_bytes(), _PATCH_SIDE).pixels
                sources.append(Source(dataset.name, case, pixels, name == "ulcer"))
    return with_both_classes(sources, f"The `{split}` split")


def hold_back(sources: Sequence[Source], share: float) -> tuple[list[Source], list[Source]]:
    """Those for the CNNs and those for the booster. No group is in both."""
    parts: tuple[list[Source], list[Source]] = ([], [])
    for source in sources:
        parts[zlib.crc32(source.case.group.encode()) < share * 2**32].append(source)
    return (
        with_both_classes(parts[0], "The CNNs' share of `train`"),
        with_both_classes(parts[1], "The booster's share of `train` (booster.held_back)"),
    )


def with_both_classes(sources: list[Source], subject: str) -> list[Source]:
    for ulcer, kind in ((True, "with an ulcer"), (False, "of healthy skin")):
        if not any(source.ulcer == ulcer for source in sources):
            raise InvalidInputError("NO_TRAINING_DATA", f"{subject} has no photo {kind}.")
    return sources


def sources_digest(sources: Sequence[Source], settings: object) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for source in sources:
        digest.update(bytes([bool(source.ulcer)]) + source.pixels.tobytes())
        digest.update(b"" if source.wound is None else source.wound.tobytes())
    return digest.hexdigest()
