"""Judges the augmentation on sites that gave no photo to training.

Usage: sites.py DATA trains a small outline network without each site, and prints a table.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
import torch

from woundgauge.inference.bundle import Bundle
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.inference.manifest import Manifest
from woundgauge.logs import configure_logs
from woundgauge.quantification.scores import Networks
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import Example
from woundgauge_lab.training.quantifier import examples_for, export_stage
from woundgauge_lab.training.recipe import SHIPPED_RECIPE, NetworkRecipe, Recipe
from woundgauge_lab.training.segmenter import fit_segmenter
from woundgauge_lab.training.selection import training_datasets
from woundgauge_lab.training.tuning import score

_RUNS = Path("runs/sites")
_SITES, _AUGMENTATIONS = ("chu", "medetec"), ("papers", "full")
_SMALL = {"train_side": 128, "input_side": 256, "export_side": None, "batch": 8, "steps": 1200}


def compare(data: Path) -> None:
    small = Recipe.load(SHIPPED_RECIPE).outline.model_copy(update=_SMALL)
    everything = training_datasets([data])
    print(
        "| Site left out | Photos | Augmentation | IoU there | IoU elsewhere |\n" + "|---" * 5 + "|"
    )
    for site in _SITES:
        own, others = [e for e in everything if e.name == site], training_datasets([data], [site])
        train, tune = (examples_for(small, others, split, [WOUND]) for split in ("train", "tune"))
        unseen = [
            e for split in ("train", "tune") for e in examples_for(small, own, split, [WOUND])
        ]
        for augmentation in _AUGMENTATIONS:
            recipe = small.model_copy(update={"augmentation": augmentation})
            networks = trained(recipe, train, tune, _RUNS / f"{site}-{augmentation}")
            there, elsewhere = (score(networks, each)[WOUND].mean_iou for each in (unseen, tune))
            print(
                f"| `{site}` | {len(unseen)} | `{augmentation}` | {there:.2f} | {elsewhere:.2f} |"
            )


def trained(
    recipe: NetworkRecipe, train: Sequence[Example], tune: Sequence[Example], folder: Path
) -> Networks:
    """With the default thresholds, so that only the augmentation differs."""
    folder.mkdir(parents=True, exist_ok=True)
    network = fit_segmenter(recipe, train, folder / "outline.pt")
    outline = export_stage(network, recipe, tune, folder / "outline.onnx")
    manifest = Manifest(outline=outline, area_repeatability=1, recipe={}, training_data=())
    return Networks(manifest, EmbeddedBackend(Bundle.unfinished(manifest, folder), threads=1))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    configure_logs("text")
    compare(Path(sys.argv[1]))
