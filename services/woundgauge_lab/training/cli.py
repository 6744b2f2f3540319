"""`woundgauge train`."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from woundgauge.cli.options import FOLDER, bundle_option

if TYPE_CHECKING:
    from woundgauge.inference.bundle import Bundle
    from woundgauge_verification.datasets import Dataset


@click.command()
@click.option(
    "--data",
    "folders",
    multiple=True,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A dataset, or a folder of datasets. May be repeated.",
)
@click.option("--out", type=FOLDER, help="The new bundle's folder.")
@click.option("--work", type=FOLDER, default="runs", show_default=True, help="For checkpoints.")
@click.option(
    "--recipe",
    "recipe_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML recipe other than the shipped bundle's.",
)
@click.option(
    "--start-from",
    "earlier",
    type=FOLDER,
    metavar="BUNDLE",
    help="Go on from this bundle's weights, not ImageNet's. The encoders must be the same.",
)
@click.option(
    "--leave-out",
    multiple=True,
    metavar="DATASET",
    help="Use nothing of this dataset, nor of the groups that it shares. May be repeated.",
)
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    metavar="K",
    help="Validate the recipe: train K bundles into --out, each without a K-th of the `train` "
    "groups, and score each on the groups that it lacks.",
)
@click.option(
    "--ulcer",
    "base",
    type=FOLDER,
    metavar="BUNDLE",
    help="Train only the ulcer classifier, and write it to --out with the rest of BUNDLE.",
)
@click.option(
    "--signs",
    is_flag=True,
    help="Train only the recipe's [signs], your own surfaces, and write them to --out with the "
    "rest of the shipped bundle, or of --bundle.",
)
@bundle_option
@click.option(
    "--compare-backbones",
    "compare",
    is_flag=True,
    help="Write no bundle: try the ulcer recipe's backbones briefly, and print how they do.",
)
def train(
    folders: tuple[Path, ...],
    out: Path | None,
    work: Path,
    recipe_file: Path | None,
    earlier: Path | None,
    leave_out: tuple[str, ...],
    folds: int | None,
    base: Path | None,
    signs: bool,
    bundle: Path | None,
    compare: bool,
) -> None:
    """Train a bundle on the `train` splits, and tune it on `tune`. Run it again to resume.

    A first run makes the networks that measure. A second, with --ulcer, adds the classifier,
    and one with --signs adds surfaces of your own.
    """
    if not find_spec("segmentation_models_pytorch"):
        raise click.ClickException("Training needs the `lab` extra: pip install '.[lab]'")
    if compare == bool(out):
        raise click.UsageError("Give either --out or --compare-backbones.")
    if signs and (base or compare or not recipe_file):
        raise click.UsageError("--signs needs --recipe and --out, and does not go with --ulcer.")
    if folds and (base or signs or compare):
        raise click.UsageError("--folds does not go with --ulcer, --signs or --compare-backbones.")
    if earlier and (leave_out or folds):
        raise click.UsageError(
            "--start-from does not go with --leave-out or --folds: that bundle may have seen "
            "what they hold out."
        )
    if earlier and (signs or compare):
        raise click.UsageError("--start-from does not go with --signs or --compare-backbones.")
    if bundle and not signs:
        raise click.UsageError("--bundle goes with --signs.")
    from woundgauge.inference.bundle import MANIFEST_FILE, Bundle
    from woundgauge.logs import configure_logs
    from woundgauge_lab.training.selection import training_datasets

    if out and (out / MANIFEST_FILE).exists():
        raise click.UsageError(f"{out} already holds a bundle. Choose another --out.")
    datasets = training_datasets(folders, leave_out)
    configure_logs("text")
    if not out:
        return _compare_backbones(recipe_file, datasets, work / "dfu")
    if folds:
        return _cross_validate(recipe_file, datasets, folds, work, out)
    start = Bundle.load(earlier) if earlier else None
    if base:
        _train_classifier(base, recipe_file, datasets, work / "dfu", out, start)
    elif signs and recipe_file:
        _train_signs(bundle, recipe_file, datasets, work, out)
    else:
        _train_quantifier(recipe_file, datasets, work, out, start)
    click.echo(f"Wrote {out}. Judge it with `woundgauge verify --bundle {out} --split tune`.")


# PyTorch loads slowly, so each of these checks its recipe before it imports the training code.


def _train_quantifier(
    file: Path | None, datasets: "list[Dataset]", work: Path, out: Path, start: "Bundle | None"
) -> None:
    from woundgauge_lab.training.recipe import SHIPPED_RECIPE, Recipe

    recipe = Recipe.load(file or SHIPPED_RECIPE)
    from woundgauge_lab.training.quantifier import train_quantifier

    train_quantifier(recipe, datasets, _made(work), _made(out), start)


def _cross_validate(
    file: Path | None, datasets: "list[Dataset]", count: int, work: Path, out: Path
) -> None:
    from woundgauge_lab.training.recipe import SHIPPED_RECIPE, Recipe

    recipe = Recipe.load(file or SHIPPED_RECIPE)
    from woundgauge_lab.training.folds import RECORD_FILE, cross_validate, table

    record = cross_validate(recipe, datasets, count, _made(work), _made(out))
    click.echo("\n".join([*table(record), f"Wrote {out / RECORD_FILE}."]))


def _train_classifier(
    base: Path,
    file: Path | None,
    datasets: "list[Dataset]",
    work: Path,
    out: Path,
    start: "Bundle | None",
) -> None:
    from woundgauge.inference.bundle import Bundle
    from woundgauge_lab.training.dfu.recipe import DfuRecipe

    recipe, bundle = DfuRecipe.load(file), Bundle.load(base)
    from woundgauge_lab.training.dfu.classifier import add_classifier

    add_classifier(bundle, recipe, datasets, _made(work), _made(out), start)


def _train_signs(
    base: Path | None, file: Path, datasets: "list[Dataset]", work: Path, out: Path
) -> None:
    from woundgauge.inference.bundle import Bundle
    from woundgauge_lab.training.signs_recipe import SignsRecipe

    recipe, bundle = SignsRecipe.load(file).signs, Bundle.load(base)
    from woundgauge_lab.training.signs import add_signs

    add_signs(bundle, recipe, datasets, _made(work), _made(out))


def _compare_backbones(file: Path | None, datasets: "list[Dataset]", work: Path) -> None:
    from woundgauge_lab.training.dfu.recipe import DfuRecipe

    recipe = DfuRecipe.load(file)
    from woundgauge_lab.training.dfu.comparison import compare_backbones

    for name, area, megabytes in compare_backbones(recipe, datasets, _made(work)):
        click.echo(f"{name}: AUC {area:.3f} on windows of `tune` photos, {megabytes:.1f} MB")


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder
