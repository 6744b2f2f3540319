"""`woundgauge dataset`."""

from collections import Counter
from pathlib import Path

import click

from woundgauge.cli.options import bundle_option
from woundgauge_verification.commands import options


@click.group()
def dataset() -> None:
    """Work with labelled datasets."""


@dataset.command()
@click.argument("folders", nargs=-1, required=True, type=options.EXISTING_FOLDER)
@bundle_option
def check(folders: tuple[Path, ...], bundle: Path | None) -> None:
    """Name missing files, wrong sizes, unknown labels and leaks between splits.

    Each FOLDER is a dataset, or holds datasets. Their tune and test splits are also compared with
    what the bundle was trained on.
    """
    from woundgauge.inference.bundle import Bundle
    from woundgauge_verification.datasets.cases import SPLITS
    from woundgauge_verification.datasets.check import find_faults, find_leaks

    datasets = options.load_datasets(folders)
    faults: list[str] = []
    for each in datasets:
        cases = Counter(case.split for case in each.cases)
        tally = ", ".join(f"{cases[split]} {split}" for split in SPLITS)
        groups = len({case.group for case in each.cases})
        click.echo(f"{each.name}: " + (f"{tally}, {groups} groups" if cases else "no photos"))
        unclassed = {
            case.columns.get("label", "") for case in each.cases if not each.class_of(case)
        }
        if each.description.classes and unclassed:
            click.echo(f"  labels in no class: {', '.join(map(repr, sorted(unclassed)))}")
        faults += find_faults(each)
    faults += find_leaks(datasets, Bundle.load(bundle).manifest.training_data, SPLITS)
    options.fail_on(faults, "No faults.")
