"""From a bundle, datasets and a recipe to the same bundle with an ulcer classifier."""

from collections.abc import Sequence
from pathlib import Path

from woundgauge.inference.bundle import Bundle, sha256, write_manifest
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.inference.manifest import Dfu, ModelFile
from woundgauge.quantification.scores import Networks
from woundgauge_lab.training.dfu.booster import fit_booster
from woundgauge_lab.training.dfu.calibration import calibrated
from woundgauge_lab.training.dfu.cnn import fit_cnn
from woundgauge_lab.training.dfu.recipe import DfuRecipe
from woundgauge_lab.training.dfu.sources import Source, hold_back, load_sources, sources_digest
from woundgauge_lab.training.dfu.windows import Windows
from woundgauge_lab.training.export import export_network
from woundgauge_lab.training.provenance import training_data
from woundgauge_verification.datasets import Dataset


def add_classifier(
    base: Bundle, recipe: DfuRecipe, datasets: Sequence[Dataset], work: Path, out: Path
) -> None:
    """Checkpoints go to `work`. With finished ones there, only the calibration is done again."""
    train, tune = load_sources(datasets, "train"), load_sources(datasets, "tune")
    dfu = _train_stack(recipe, train, tune, work, out)
    used = [(source.dataset, source.case) for source in (*train, *tune)]
    learnt = recipe.model_dump(mode="json") | {"datasets": sorted({name for name, _ in used})}
    manifest = base.manifest.model_copy(
        update={
            "dfu": dfu,
            "recipe": base.manifest.recipe | {"dfu": learnt},
            "training_data": training_data(datasets, used, base.manifest.training_data),
        }
    )
    for model in base.manifest.model_copy(update={"dfu": None}).files:
        (out / model.file).write_bytes(base.contents[model.file])
    contents = {model.file: (out / model.file).read_bytes() for model in manifest.files}
    networks = Networks(manifest, EmbeddedBackend(Bundle(manifest, "", contents, frozenset())))
    dfu = calibrated(networks, tune, recipe.recall)
    write_manifest(out, manifest.model_copy(update={"dfu": dfu}))


def _train_stack(
    recipe: DfuRecipe, train: Sequence[Source], tune: Sequence[Source], work: Path, out: Path
) -> Dfu:
    seen, unseen = hold_back(train, recipe.booster.held_back)
    samples, _ = Windows(tune, recipe).draw(8, 0)
    first, second = (
        export_network(
            fit_cnn(schedule, recipe, seen, work / f"{name}.pt"), samples, out / f"dfu_{name}.onnx"
        )
        for name, schedule in (("first", recipe.first), ("second", recipe.second))
    )
    inputs = sources_digest(unseen, (first.sha256, second.sha256, recipe.booster))
    kept = work / f"booster-{inputs[:16]}.json"
    if not kept.exists():
        graphs = [(out / cnn.file).read_bytes() for cnn in (first, second)]
        kept.with_suffix(".part").write_bytes(fit_booster(graphs, unseen, recipe))
        kept.with_suffix(".part").replace(kept)
    booster = ModelFile(file="dfu_booster.json", sha256=sha256(kept.read_bytes()))
    (out / booster.file).write_bytes(kept.read_bytes())
    return Dfu(first=first, second=second, booster=booster)
