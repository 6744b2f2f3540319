"""From datasets and a recipe to a bundle that outlines wounds and their surfaces."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from torch import nn

from woundgauge.errors import InvalidInputError
from woundgauge.geometry.raster import Raster
from woundgauge.inference.bundle import Bundle, write_manifest
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.inference.manifest import Manifest, Network
from woundgauge.quantification.scores import Networks
from woundgauge.quantification.views import frame_view
from woundgauge_lab.training.distillation import Teacher
from woundgauge_lab.training.examples import Example, load_examples
from woundgauge_lab.training.export import export_network
from woundgauge_lab.training.network import try_out
from woundgauge_lab.training.provenance import ancestry, training_data
from woundgauge_lab.training.recipe import NetworkRecipe, Recipe
from woundgauge_lab.training.repeatability import measure_repeatability
from woundgauge_lab.training.segmenter import fit_segmenter
from woundgauge_lab.training.tuning import choose_decisions
from woundgauge_verification.datasets import Dataset


def train_quantifier(
    recipe: Recipe, datasets: Sequence[Dataset], work: Path, out: Path, start: Bundle | None = None
) -> None:
    """Checkpoints go to `work`. Running it again goes on from them."""
    kept = start.manifest.surface if start and not recipe.surface else None
    last = recipe.surface or recipe.outline
    if kept:
        last = last.model_copy(update={"surfaces": kept.surfaces, "model_labelled": True})
    tune = examples_for(last, datasets, "tune", must_show=last.surfaces[:1])
    # All loaded first, so that a fault in the data shows now and not after an hour.
    train = {
        name: examples_for(stage, datasets, "train", stage.surfaces, name in recipe.pupils)
        for name, stage in recipe
        if isinstance(stage, NetworkRecipe)
    }
    used = [(each.dataset, each.case) for examples in (tune, *train.values()) for each in examples]
    graphs = start.graphs if start else {}
    for name, stage in recipe.stages.items():
        if not (work / f"{name}.pt").exists():
            try_out(stage, graphs.get(name))

    teachers = {}
    if recipe.teacher:
        trained = fit_segmenter(recipe.teacher, train["teacher"], work / "teacher.pt")
        teachers = dict.fromkeys(recipe.pupils, Teacher(trained, recipe.teacher))
    networks = {
        name: export_stage(
            fit_segmenter(
                stage, train[name], work / f"{name}.pt", teachers.get(name), graphs.get(name)
            ),
            stage,
            tune,
            out / f"{name}.onnx",
        )
        for name, stage in recipe.stages.items()
    }
    if start and kept:
        (out / kept.file).write_bytes(start.contents[kept.file])
    manifest = Manifest(
        outline=networks["outline"],
        surface=networks.get("surface", kept),
        area_repeatability=0,
        recipe=recipe.model_dump(mode="json", exclude_none=True) | ancestry(start),
        training_data=training_data(datasets, used, start),
    )
    finish_bundle(manifest, tune, out)


def finish_bundle(manifest: Manifest, tune: Sequence[Example], out: Path) -> None:
    """Choose the thresholds and measure the repeatability. Only then is there a manifest."""
    backend = EmbeddedBackend(Bundle.unfinished(manifest, out))
    manifest = manifest.model_copy(update={"decisions": choose_decisions(manifest, backend, tune)})
    repeatability = measure_repeatability(Networks(manifest, backend), tune)
    write_manifest(out, manifest.model_copy(update=repeatability))


def examples_for(
    recipe: NetworkRecipe,
    datasets: Sequence[Dataset],
    split: str,
    must_show: Sequence[str],
    taught: bool = False,
) -> list[Example]:
    """With a teacher, photos without labels serve too."""
    examples = load_examples(datasets, split, recipe.surfaces, unlabelled=taught)
    examples = [each for each in examples if recipe.model_labelled or not each.model_labelled]
    for name in must_show:
        if not any(each.shows(name) for each in examples):
            raise InvalidInputError(
                "NO_TRAINING_DATA", f"No photo in the `{split}` split is labelled with {name}."
            )
    return examples


def export_stage(
    network: nn.Module, recipe: NetworkRecipe, tune: Sequence[Example], path: Path
) -> Network:
    side = recipe.export_side or recipe.input_side
    photos = [example.photo for example in tune[:: max(1, len(tune) // 8)]]
    samples = [Raster.of(p).resampled(frame_view(p.size, side), 0).values for p in photos]
    return export_network(network, np.stack(samples), path, recipe.surfaces)
