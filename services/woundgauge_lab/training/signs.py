"""From a bundle, datasets and a recipe to the same bundle with a network for signs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from woundgauge.inference.bundle import Bundle, write_manifest
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.inference.manifest import Manifest
from woundgauge.quantification.scores import Networks
from woundgauge_lab.training.provenance import training_data
from woundgauge_lab.training.quantifier import examples_for, export_stage
from woundgauge_lab.training.segmenter import fit_segmenter
from woundgauge_lab.training.signs_recipe import SignsNetwork
from woundgauge_lab.training.tuning import choose_sign_decisions
from woundgauge_verification.datasets import Dataset


def add_signs(
    base: Bundle, recipe: SignsNetwork, datasets: Sequence[Dataset], work: Path, out: Path
) -> None:
    """Any signs that `base` has are replaced. Its other models are copied as they are."""
    datasets = [_without_classes(dataset) for dataset in datasets]
    train, tune = (examples_for(recipe, datasets, s, recipe.surfaces) for s in ("train", "tune"))
    network = fit_segmenter(recipe, train, work / "signs.pt")
    used = [(each.dataset, each.case) for each in (*train, *tune)]
    kept = _without_signs(base.manifest)
    manifest = kept.model_copy(
        update={
            "signs": export_stage(network, recipe, tune, out / "signs.onnx"),
            "recipe": kept.recipe | {"signs": recipe.model_dump(mode="json", exclude_none=True)},
            "training_data": training_data(datasets, used, base),
        }
    )
    for model in kept.files:
        (out / model.file).write_bytes(base.contents[model.file])
    networks = Networks(manifest, EmbeddedBackend(Bundle.unfinished(manifest, out)))
    decisions = choose_sign_decisions(networks, tune)
    write_manifest(out, manifest.model_copy(update={"decisions": decisions}))


def _without_signs(manifest: Manifest) -> Manifest:
    """Their `training_data` stays: a photo listed needlessly is only kept out of a test."""
    levels = {
        setting: {name: level for name, level in chosen.items() if name not in manifest.sign_names}
        for setting, chosen in manifest.decisions
        if isinstance(chosen, dict)
    }
    decisions = manifest.decisions.model_copy(update=levels)
    return manifest.model_copy(update={"signs": None, "decisions": decisions})


def _without_classes(dataset: Dataset) -> Dataset:
    """ "Healthy" means free of wounds. It says nothing of a sign, such as hair."""
    return replace(dataset, description=dataset.description.model_copy(update={"classes": {}}))
