"""Compares backbones on `tune`, after short and equal runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from woundgauge.errors import InvalidInputError
from woundgauge_lab.training.dfu.cnn import fit_cnn
from woundgauge_lab.training.dfu.recipe import DfuRecipe
from woundgauge_lab.training.dfu.sources import load_sources
from woundgauge_lab.training.dfu.windows import Windows
from woundgauge_lab.training.export import export_network
from woundgauge_verification.datasets import Dataset
from woundgauge_verification.metrics.estimates import auc

_WINDOWS, _BATCH = 800, 32


def compare_backbones(
    recipe: DfuRecipe, datasets: Sequence[Dataset], work: Path
) -> Iterator[tuple[str, float | None, float]]:
    """Each backbone's name, its AUC on windows of `tune` photos, and its megabytes as exported."""
    if not recipe.first:
        raise InvalidInputError("RECIPE_INVALID", "The comparison needs the schedule in [first].")
    sources = load_sources(datasets, "train")
    pixels, ulcers = Windows(load_sources(datasets, "tune"), recipe).draw(_WINDOWS, 0)
    for name in recipe.comparison.backbones:
        trial = recipe.first.model_copy(update={"encoder": name, "steps": recipe.comparison.steps})
        network = fit_cnn(trial, recipe, sources, work / f"trial-{name}.pt")
        with torch.no_grad():
            logits = [
                network(batch)[:, -1] for batch in torch.split(torch.as_tensor(pixels), _BATCH)
            ]
        area = auc(torch.cat(logits).numpy(), ulcers, ["all"] * _WINDOWS).value
        export_network(network, pixels[:2], path := work / f"trial-{name}.onnx")
        yield name, area, path.stat().st_size / 1e6
