"""Group-wise k-fold validation: how a recipe does on `train` groups that it has not seen."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Literal

from woundgauge.errors import InvalidInputError
from woundgauge.inference.bundle import MANIFEST_FILE, Bundle, sha256
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.quantification.scores import Networks
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import Example, examples_digest, load_examples
from woundgauge_lab.training.quantifier import train_quantifier
from woundgauge_lab.training.recipe import Recipe
from woundgauge_lab.training.selection import without_groups
from woundgauge_lab.training.tuning import score
from woundgauge_lab.workbench.store import write_atomically
from woundgauge_verification.datasets import Dataset
from woundgauge_verification.files import Strict, reading

RECORD_FILE = "folds.json"


class Fold(Strict):
    groups: list[str]  # held out
    photos: int
    figures: dict[str, dict[str, float]]  # by surface, then by metric


class Spread(Strict):
    mean: float
    deviation: float | None  # the sample standard deviation; None for one fold
    folds: int  # those that show the surface


class Record(Strict):
    format_version: Literal[1] = 1
    run: str  # a digest of the recipe, the data and the folds
    folds: list[Fold]
    summary: dict[str, dict[str, Spread]]  # empty until the last fold is done


def cross_validate(
    recipe: Recipe, datasets: Sequence[Dataset], count: int, work: Path, out: Path
) -> Record:
    """Each fold's bundle goes to a folder in `out`. Running it again skips the finished folds."""
    surfaces = (recipe.surface or recipe.outline).surfaces
    train, tune = (load_examples(datasets, split, surfaces) for split in ("train", "tune"))
    scored = [each for each in train if not (each.model_labelled or each.background)]
    dealt = deal(scored, count)
    run = f"{recipe.model_dump_json()}{examples_digest(train + tune)}{dealt}"
    record = _resumed(out, sha256(run.encode()))
    _save(record, out)
    for groups in dealt[len(record.folds) :]:
        name = f"fold-{len(record.folds) + 1}-of-{count}"
        for folder in (work / name, out / name):
            folder.mkdir(exist_ok=True)
        train_quantifier(recipe, without_groups(datasets, set(groups)), work / name, out / name)
        held_out = [each for each in scored if each.case.group in groups]
        figures = _figures(Bundle.load(out / name), held_out)
        record.folds.append(Fold(groups=groups, photos=len(held_out), figures=figures))
        _save(record, out)
    record.summary = summarise(record.folds)
    _save(record, out)
    return record


def deal(examples: Sequence[Example], count: int) -> list[list[str]]:
    """Each fold's groups. Dealt like cards, so that all get their share of each dataset."""
    wounded = {each.case.group for each in examples if each.shows(WOUND)}
    if len(wounded) < count:
        raise InvalidInputError(
            "NO_TRAINING_DATA",
            f"{count} folds need {count} `train` groups with a wound that people labelled. "
            f"There are {len(wounded)}.",
        )
    dataset_of = dict(sorted((each.case.group, each.dataset) for each in examples))
    groups = sorted(dataset_of, key=lambda g: (g not in wounded, dataset_of[g], sha256(g.encode())))
    return [sorted(groups[start::count]) for start in range(count)]


def summarise(folds: Sequence[Fold]) -> dict[str, dict[str, Spread]]:
    summary: dict[str, dict[str, Spread]] = {}
    for surface in dict.fromkeys(name for fold in folds for name in fold.figures):
        rows = [fold.figures[surface] for fold in folds if surface in fold.figures]
        for metric in dict.fromkeys(name for row in rows for name in row):
            values = [row[metric] for row in rows if metric in row]
            deviation = stdev(values) if len(values) > 1 else None
            spread = Spread(mean=mean(values), deviation=deviation, folds=len(values))
            summary.setdefault(surface, {})[metric] = spread
    return summary


def table(record: Record) -> Iterator[str]:
    def line(name: str, cells: Sequence[str]) -> str:
        return f"{name:28}" + "".join(f"{cell:>8}" for cell in cells)

    yield line("", [*(f"fold {n + 1}" for n in range(len(record.folds))), "mean", "SD"])
    yield line("held-out photos", [str(fold.photos) for fold in record.folds])
    for surface, spreads in record.summary.items():
        for metric, spread in spreads.items():
            values = [fold.figures.get(surface, {}).get(metric) for fold in record.folds]
            values += [spread.mean, spread.deviation]
            yield line(f"{surface} {metric}", ["-" if v is None else f"{v:.3f}" for v in values])


def _figures(bundle: Bundle, examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    """A figure that no photo defines is left out, since 0 would pull the mean down."""
    scores = score(Networks(bundle.manifest, EmbeddedBackend(bundle)), examples)
    figures = {}
    for name in bundle.manifest.surfaces:
        shown = [each.shows(name) for each in examples if name in each.labels]
        if any(shown):
            figures[name] = {"pooled_dice": scores[name].pooled_dice}
            figures[name]["mean_iou"] = scores[name].mean_iou
            if not all(shown):
                figures[name]["false_alarms"] = scores[name].false_alarms
    return figures


def _resumed(out: Path, run: str) -> Record:
    holds_results = any(out.glob(f"fold-*/{MANIFEST_FILE}"))
    if (path := out / RECORD_FILE).exists():
        with reading(path):
            record = Record.model_validate_json(path.read_bytes())
        if record.run == run:
            return record
        holds_results |= bool(record.folds)
    if holds_results:
        raise InvalidInputError(
            "CHECKPOINT_MISMATCH",
            f"{out} holds folds of another recipe, other data or another --folds. "
            "Choose another --out.",
        )
    return Record(run=run, folds=[], summary={})


def _save(record: Record, out: Path) -> None:
    write_atomically(out / RECORD_FILE, record.model_dump_json(indent=1).encode() + b"\n")
