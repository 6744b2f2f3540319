"""From a bundle, datasets and a recipe to the same bundle with an ulcer classifier."""

from collections.abc import Sequence
from pathlib import Path

from woundgauge.errors import InvalidInputError
from woundgauge.inference.bundle import Bundle, sha256, write_manifest
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.inference.manifest import Dfu, ModelFile, Network
from woundgauge.quantification.scores import Networks
from woundgauge_lab.training.dfu.booster import fit_booster
from woundgauge_lab.training.dfu.calibration import calibrated
from woundgauge_lab.training.dfu.cnn import fit_cnn
from woundgauge_lab.training.dfu.recipe import DfuRecipe
from woundgauge_lab.training.dfu.sources import Source, hold_back, load_sources, sources_digest
from woundgauge_lab.training.dfu.windows import Windows
from woundgauge_lab.training.export import export_network
from woundgauge_lab.training.provenance import ancestry, training_data
from woundgauge_verification.datasets import Dataset


def add_classifier(
    base: Bundle,
    recipe: DfuRecipe,
    datasets: Sequence[Dataset],
    work: Path,
    out: Path,
    start: Bundle | None = None,
) -> None:
    """Checkpoints go to `work`. With finished ones there, only the calibration is done again."""
    inherited = _inherited_datasets(start, recipe) if start else []
    kept = _keep_cnns(start, recipe, out)
    train, tune = load_sources(datasets, "train"), load_sources(datasets, "tune")
    dfu = _train_stack(recipe, train, tune, work, out, start.graphs if start else {}, kept)
    used = [(source.dataset, source.case) for source in (*train, *tune)]
    names = sorted({name for name, _ in used}.union(inherited))
    learnt = (
        recipe.model_dump(mode="json", exclude_none=True) | {"datasets": names} | ancestry(start)
    )
    manifest = base.manifest.model_copy(
        update={
            "dfu": dfu,
            "recipe": base.manifest.recipe | {"dfu": learnt},
            "training_data": training_data(datasets, used, base, start),
        }
    )
    for model in base.manifest.model_copy(update={"dfu": None}).files:
        (out / model.file).write_bytes(base.contents[model.file])
    networks = Networks(manifest, EmbeddedBackend(Bundle.unfinished(manifest, out)))
    dfu = calibrated(networks, tune, recipe.recall)
    write_manifest(out, manifest.model_copy(update={"dfu": dfu}))


def _inherited_datasets(start: Bundle, recipe: DfuRecipe) -> list[str]:
    if not start.manifest.dfu:
        raise InvalidInputError("RECIPE_INVALID", "The --start-from bundle has no classifier.")
    earlier = start.manifest.recipe["dfu"]
    if recipe.booster.held_back > (share := earlier["booster"]["held_back"]):
        raise InvalidInputError(
            "RECIPE_INVALID",
            f"booster.held_back must be at most {share}: the CNNs of the --start-from bundle "
            "have seen the other groups.",
        )
    return list(earlier["datasets"])


def _keep_cnns(start: Bundle | None, recipe: DfuRecipe, out: Path) -> dict[str, Network]:
    """Copies to `out` those that the recipe does not train."""
    kept = {}
    for name in (name for name, schedule in recipe.cnns.items() if not schedule):
        if not start or not (earlier := start.manifest.dfu):
            raise InvalidInputError(
                "RECIPE_INVALID", f"The recipe has no [{name}]. Add it, or give --start-from."
            )
        if (side := earlier.first.input_side) != recipe.input_side:
            raise InvalidInputError(
                "RECIPE_INVALID", f"input_side must be {side}, that of the CNN which is kept."
            )
        kept[name] = cnn = getattr(earlier, name)
        (out / cnn.file).write_bytes(start.contents[cnn.file])
    return kept


def _train_stack(
    recipe: DfuRecipe,
    train: Sequence[Source],
    tune: Sequence[Source],
    work: Path,
    out: Path,
    starts: dict[str, bytes],
    kept: dict[str, Network],
) -> Dfu:
    seen, unseen = hold_back(train, recipe.booster.held_back)
    samples, _ = Windows(tune, recipe).draw(8, 0)
    first, second = (
        export_network(
            fit_cnn(schedule, recipe, seen, work / f"{name}.pt", starts.get(f"dfu_{name}")),
            samples,
            out / f"dfu_{name}.onnx",
        )
        if schedule
        else kept[name]
        for name, schedule in recipe.cnns.items()
    )
    inputs = sources_digest(unseen, (first.sha256, second.sha256, recipe.booster))
    saved = work / f"booster-{inputs[:16]}.json"
    if not saved.exists():
        graphs = [(out / cnn.file).read_bytes() for cnn in (first, second)]
        saved.with_suffix(".part").write_bytes(fit_booster(graphs, unseen, recipe))
        saved.with_suffix(".part").replace(saved)
    booster = ModelFile(file="dfu_booster.json", sha256=sha256(saved.read_bytes()))
    (out / booster.file).write_bytes(saved.read_bytes())
    return Dfu(first=first, second=second, booster=booster)
