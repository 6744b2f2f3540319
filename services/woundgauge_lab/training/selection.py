"""Chooses the data that a bundle may learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import structlog

from woundgauge.arrays import Floats
from woundgauge.errors import InvalidInputError
from woundgauge_verification.datasets import Dataset, find_datasets, with_model_labels

_log = structlog.get_logger()


def training_datasets(folders: Sequence[Path], leave_out: Sequence[str] = ()) -> list[Dataset]:
    datasets = with_model_labels(find_datasets(folders))
    if unknown := set(leave_out) - {dataset.name for dataset in datasets}:
        raise InvalidInputError(
            "DATASET_UNKNOWN", f"There is no dataset {min(unknown)} to leave out."
        )
    dropped = {case.group for each in datasets if each.name in leave_out for case in each.cases}
    return without_groups([each for each in datasets if each.name not in leave_out], dropped)


def without_groups(datasets: Sequence[Dataset], groups: set[str]) -> list[Dataset]:
    return [
        replace(dataset, cases=[case for case in dataset.cases if case.group not in groups])
        for dataset in datasets
    ]


def emphasis_of(datasets: Sequence[str], emphasis: Mapping[str, float]) -> Floats:
    """For each photo, by its dataset's name. A recipe may name datasets that are not given."""
    if unused := sorted(set(emphasis) - set(datasets)):
        _log.warning("emphasis has no effect on datasets without photos here", datasets=unused)
    return np.array([emphasis.get(name, 1.0) for name in datasets])
