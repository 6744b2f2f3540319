"""Finds datasets, and the photos that one borrows from another."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from woundgauge_verification.datasets.cases import Case
from woundgauge_verification.datasets.dataset import Dataset
from woundgauge_verification.files import FileError
from woundgauge_verification.packaged import packaged

MODEL_LABELLED = "model-labelled"


def find_datasets(folders: Sequence[Path]) -> list[Dataset]:
    """Each folder is a dataset, or holds datasets."""
    roots = {
        path.parent.resolve(): path.parent
        for folder in folders
        for path in [*folder.glob("dataset.toml")] or sorted(folder.glob("*/dataset.toml"))
    }
    datasets: dict[str, Dataset] = {}
    for dataset in map(Dataset.load, roots.values()):
        if (first := datasets.setdefault(dataset.name, dataset)) is not dataset:
            raise FileError(dataset.root, f"{first.root} has the same name; rename one")
    return [_with_sources(dataset, list(datasets.values())) for dataset in datasets.values()]


def with_model_labels(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Add the project's model-labelled masks, for those of their photos that are in `datasets`."""
    root = packaged("labels")
    given = any(dataset.root.resolve() == root.resolve() for dataset in datasets)
    if given or not (root / "dataset.toml").exists():
        return list(datasets)
    labels = _with_sources(Dataset.load(root), datasets)
    cases = [case for case in labels.cases if case.image and labels.voters(case.id)]
    description = labels.description.model_copy(update={"kind": "model"})
    return [*datasets, Dataset(MODEL_LABELLED, root, description, cases)] if cases else [*datasets]


def _with_sources(dataset: Dataset, others: Sequence[Dataset]) -> Dataset:
    if all(case.image for case in dataset.cases):
        return dataset
    sources = {f"{other.name}/{case.id}": case for other in others for case in other.cases}

    def resolved(case: Case) -> Case:
        source = None if case.image else sources.get(case.columns["source"])
        if source is None:
            return case
        if (case.split, case.group) != (source.split, source.group):
            raise FileError(
                dataset.root / "cases.csv",
                f"{case.id} is in split {case.split} and group {case.group}, but its source "
                f"{case.columns['source']} is in {source.split} and {source.group}",
            )
        return replace(case, image=source.image)

    return replace(dataset, cases=[resolved(case) for case in dataset.cases])
