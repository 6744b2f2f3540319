"""`woundgauge train`."""

from importlib.util import find_spec
from pathlib import Path

import click

from woundgauge.cli.options import FOLDER


@click.command()
@click.option(
    "--data",
    "folders",
    multiple=True,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A dataset, or a folder of datasets. May be repeated.",
)
@click.option("--out", type=FOLDER, required=True, help="The new bundle's folder.")
@click.option("--work", type=FOLDER, default="runs", show_default=True, help="For checkpoints.")
@click.option(
    "--recipe",
    "recipe_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML recipe other than the shipped bundle's.",
)
@click.option(
    "--leave-out",
    multiple=True,
    metavar="DATASET",
    help="Use nothing of this dataset, nor of the groups that it shares. May be repeated.",
)
def train(
    folders: tuple[Path, ...],
    out: Path,
    work: Path,
    recipe_file: Path | None,
    leave_out: tuple[str, ...],
) -> None:
    """Train a bundle on the `train` splits, and tune it on `tune`. Run it again to resume."""
    if not find_spec("segmentation_models_pytorch"):
        raise click.ClickException("Training needs the `lab` extra: pip install '.[lab]'")
    from woundgauge.inference.bundle import MANIFEST_FILE
    from woundgauge.logs import configure_logs
    from woundgauge_lab.training.recipe import SHIPPED_RECIPE, Recipe
    from woundgauge_lab.training.selection import training_datasets

    if (out / MANIFEST_FILE).exists():
        raise click.UsageError(f"{out} already holds a bundle. Choose another --out.")
    recipe = Recipe.load(recipe_file or SHIPPED_RECIPE)
    datasets = training_datasets(folders, leave_out)
    from woundgauge_lab.training.quantifier import train_quantifier  # PyTorch loads slowly

    configure_logs("text")
    for folder in (work, out):
        folder.mkdir(parents=True, exist_ok=True)
    train_quantifier(recipe, datasets, work, out)
    click.echo(f"Wrote {out}. Judge it with `woundgauge verify --bundle {out} --split tune`.")
