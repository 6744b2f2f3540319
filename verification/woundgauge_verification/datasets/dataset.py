"""A dataset folder: `dataset.toml`, `cases.csv` and the labels."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from woundgauge.photo import decode_photo
from woundgauge.surfaces import WOUND
from woundgauge_verification.datasets.annotations import Annotation, find_annotations
from woundgauge_verification.datasets.cases import Case, read_cases
from woundgauge_verification.datasets.consensus import Rule, consensus
from woundgauge_verification.datasets.description import Description
from woundgauge_verification.datasets.label import Label, Size
from woundgauge_verification.files import FileError, read_toml


@dataclass(frozen=True)
class Dataset:
    name: str
    root: Path
    description: Description
    cases: list[Case]

    @classmethod
    def load(cls, root: Path) -> "Dataset":
        description = read_toml(root / "dataset.toml", Description)
        cases = read_cases(root / "cases.csv") if (root / "cases.csv").exists() else []
        return cls(root.resolve().name, root, description, cases)

    def reference(self, case: Case, rule: Rule = "median") -> dict[str, Label]:
        """The case's ground truth by surface. A surface that is left out is unknown."""
        opinions = self.opinions(case)
        reference = {
            name: consensus(labels, rule)
            for name in self.description.surfaces
            if (labels := [opinion[name] for opinion in opinions if name in opinion])
        }
        wound = reference.get(WOUND)
        # Where only doubtful regions were marked, an open bed may have been left unmarked.
        if wound and not wound.present.any() and not wound.known.all():
            del reference[WOUND]
        return reference

    def opinions(self, case: Case) -> list[dict[str, Label]]:
        """The labels of each annotator who has a say in the case's reference."""
        voters = self.voters(case.id)
        drawings = [(voter, voter.drawing) for voter in voters if voter.drawing]
        size = photo_size(case.image) if drawings and case.image else None
        for voter, drawing in drawings:
            if size and drawing.size and not drawing.fits(size):
                raise size_mismatch(voter.path, case, drawing.size, size)
        opinions = [voter.labels(self.description, size) for voter in voters]
        if len({label.size for opinion in opinions for label in opinion.values()}) > 1:
            raise FileError(self.root, f"the annotators' masks of {case.id} differ in size")
        return opinions

    def voters(self, case_id: str) -> list[Annotation]:
        """Who skipped the case has no vote, and models have none where a person drew."""
        annotations = self.annotations.get(case_id, [])
        return [annotation for annotation in annotations if annotation.by_people] or annotations

    def by_people(self, case: Case) -> bool:
        """False where the case is model-labelled."""
        voters = self.voters(case.id)
        return voters[0].by_people if voters else self.description.kind != "model"

    def class_of(self, case: Case) -> str | None:
        label = case.columns.get("label", "").casefold()
        classes = self.description.classes.items()
        return next((name for name, ls in classes if label in map(str.casefold, ls)), None)

    @cached_property
    def annotations(self) -> dict[str, list[Annotation]]:
        """By case id. Work on a photo that `cases.csv` lacks stands under the photo's name."""
        found: dict[str, dict[str, Annotation]] = defaultdict(dict)
        by_stem: dict[str, list[Case]] = defaultdict(list)
        for case in self.cases:
            for stem in {case.id, case.image.stem if case.image else case.id}:
                by_stem[stem].append(case)
            if mask := case.columns.get("mask"):
                by_people = self.description.kind != "model"
                found[case.id][""] = Annotation("", case.id, self.root / mask, by_people)
        for annotation in find_annotations(self.root, self.description):
            named = PurePosixPath(annotation.photo.replace("\\", "/"))
            photo = named.parent / named.stem
            cases = by_stem.get(photo.name)
            case_id = _which(cases, photo, annotation).id if cases else str(photo)
            if found[case_id].setdefault(annotation.annotator, annotation) is not annotation:
                raise FileError(annotation.path, f"one annotator labelled {case_id} twice")
        return {case_id: list(work.values()) for case_id, work in found.items()}


def _which(cases: list[Case], photo: PurePosixPath, annotation: Annotation) -> Case:
    """Photos of one name in different folders are told apart by their folder."""
    if annotation.drawing is None:
        cases = [case for case in cases if case.id == photo.name] or cases
    if len(cases) > 1:
        cases = [c for c in cases if c.image and c.image.parent.name == photo.parent.name]
    if len(cases) != 1:
        raise FileError(annotation.path, f"several cases could be the photo {annotation.photo}")
    return cases[0]


def photo_size(image: Path) -> Size:
    return decode_photo(image.read_bytes(), long_side=64).size


def size_mismatch(path: Path, case: Case, labelled: Size, photo: Size) -> FileError:
    cause = "the labels of {} are {} x {} pixels, but its upright photo is {} x {}"
    hint = "; the tool may have ignored the photo's EXIF rotation" * (labelled == photo[::-1])
    return FileError(path, cause.format(case.id, *labelled, *photo) + hint)
