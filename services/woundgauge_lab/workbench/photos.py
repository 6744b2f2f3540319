"""The photos that can be labelled."""

from dataclasses import dataclass
from pathlib import Path

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge.photo import decode_photo
from woundgauge.surfaces import WOUND
from woundgauge_verification.datasets import Case, Dataset, Label


@dataclass(frozen=True)
class BorrowedPhoto:
    """A case of another dataset."""

    dataset: Dataset
    case: Case

    @property
    def source(self) -> str:
        return f"{self.dataset.name}/{self.case.id}"

    @property
    def id(self) -> str:
        return f"{self.dataset.name}-{self.case.id}"

    @property
    def row(self) -> dict[str, str]:
        case = self.case
        return {"id": self.id, "source": self.source, "split": case.split, "group": case.group}

    def pixels(self) -> Pixels:
        if self.case.image is None:
            raise InvalidInputError("NO_PHOTO", f"{self.source} has no photo")
        return decode_photo(self.case.image.read_bytes()).pixels

    def published_wound(self) -> Label | None:
        return self.dataset.reference(self.case).get(WOUND)


class Library:
    """The datasets in one folder, each read when it is first named."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._datasets: dict[str, dict[str, BorrowedPhoto]] = {}

    def select(self, name: str) -> list[BorrowedPhoto]:
        """`DATASET/ID` is one photo, and `DATASET` is all of its photos."""
        dataset_name, _, case_id = name.partition("/")
        if dataset_name not in self._datasets:
            root = self._folder / dataset_name
            if not (root / "dataset.toml").is_file():
                raise InvalidInputError("NO_DATASET", f"{root} is not a dataset")
            dataset = Dataset.load(root)
            self._datasets[dataset_name] = {c.id: BorrowedPhoto(dataset, c) for c in dataset.cases}
        photos = self._datasets[dataset_name]
        if not case_id:
            return list(photos.values())
        if case_id not in photos:
            raise InvalidInputError("NO_CASE", f"{dataset_name} has no case {case_id!r}")
        return [photos[case_id]]
