"""Datasets: photos, their splits and their labels."""

from woundgauge_verification.datasets.cases import Case
from woundgauge_verification.datasets.dataset import Dataset
from woundgauge_verification.datasets.finding import (
    MODEL_LABELLED,
    find_datasets,
    with_model_labels,
)
from woundgauge_verification.datasets.label import Label

__all__ = ["MODEL_LABELLED", "Case", "Dataset", "Label", "find_datasets", "with_model_labels"]
