"""Datasets: photos, their splits and their labels."""

from woundgauge_verification.datasets.dataset import Case, Dataset, Label, find_datasets

__all__ = ["Case", "Dataset", "Label", "find_datasets"]
