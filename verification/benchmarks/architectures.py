"""Compares the papers' architectures with the shipped one, at equal training time.

Usage: architectures.py train DATA [NAME ...] trains the rows that runs/architectures lacks.
       architectures.py table DATA [BUNDLE] prints them, and BUNDLE or else the shipped bundle.
"""

import json
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

from woundgauge import Client
from woundgauge.arrays import Floats
from woundgauge.errors import InvalidInputError
from woundgauge.inference.bundle import MANIFEST_FILE, SHIPPED_BUNDLE, Bundle, write_manifest
from woundgauge.inference.embedded import EmbeddedBackend
from woundgauge.inference.manifest import Manifest
from woundgauge.logs import configure_logs
from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import Example
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.provenance import training_data
from woundgauge_lab.training.quantifier import examples_for, export_stage
from woundgauge_lab.training.recipe import NetworkRecipe
from woundgauge_lab.training.segmenter import fit_segmenter
from woundgauge_lab.training.selection import training_datasets
from woundgauge_lab.training.tuning import choose_decisions
from woundgauge_verification.datasets import Dataset
from woundgauge_verification.metrics.counts import count, metric
from woundgauge_verification.metrics.estimates import Estimate, mean
from woundgauge_verification.protocols.scoring import counterparts, found_mask

_RUNS = Path("runs/architectures")
_SECONDS, _FROZEN_SHARE = 4 * 60, 0.2
_COMMON = {"view": "frame", "train_side": 128, "input_side": 256, "batch": 8}
_PAPERS = {"encoder": "resnet18.a1_in1k", "augmentation": "papers", "learning_rate": 1e-3}
_ROWS: dict[str, tuple[str, dict[str, Any]]] = {
    "unet": ("U-Net", _PAPERS | {"loss": "dice"}),
    "deeplabv3": ("DeepLabV3", _PAPERS | {"loss": "dice"}),
    "pspnet": ("PSPNet", _PAPERS | {"loss": "dice"}),
    "fpn": ("FPN", _PAPERS | {"loss": "dice"}),
    "maskrcnn": ("Mask R-CNN", _PAPERS),
    "slim": ("`slim`", {"encoder": "tu-mobilenetv4_conv_small.e2400_r224_in1k"}),
}
_OTHER_SETS, _TIMED_PHOTOS = ("piseg", "medetec", "chu"), 12


def train(data: Path, names: Sequence[str]) -> None:
    if torch.cuda.is_available():
        sys.exit("The budget is processor time. Hide the GPU with CUDA_VISIBLE_DEVICES=.")
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    configure_logs("text")
    datasets = training_datasets([data])
    any_recipe = recipe_for("slim", 1, 0)
    examples, tune = (examples_for(any_recipe, datasets, s, [WOUND]) for s in ("train", "tune"))
    for name in names or _ROWS:
        folder = _RUNS / name
        if not (folder / "training.json").exists():
            train_row(name, examples, folder)
        if not (folder / MANIFEST_FILE).exists():
            write_bundle(folder, datasets, examples, tune)


def recipe_for(name: str, steps: int, frozen: int) -> NetworkRecipe:
    schedule = {"steps": steps, "frozen_steps": 0 if name == "slim" else frozen}
    return NetworkRecipe.model_validate(
        {"architecture": name, **_COMMON, **_ROWS[name][1], **schedule}
    )


def train_row(name: str, examples: Sequence[Example], folder: Path) -> None:
    trial = timed_fit(recipe_for(name, 16, 6), examples)[1]
    # Without the slow first steps of each phase.
    step = _FROZEN_SHARE * trial[1:5].mean() + (1 - _FROZEN_SHARE) * trial[7:].mean()
    steps = round(_SECONDS / step)
    recipe = recipe_for(name, steps, round(_FROZEN_SHARE * steps))
    network, seconds = timed_fit(recipe, examples)
    folder.mkdir(parents=True, exist_ok=True)
    torch.save(network.state_dict(), folder / "weights.pt")
    record = {"seconds": seconds.mean() * steps, "recipe": recipe.model_dump(mode="json")}
    (folder / "training.json").write_text(json.dumps(record))


def timed_fit(recipe: NetworkRecipe, examples: Sequence[Example]) -> tuple[Segmenter, Floats]:
    """Also the processor time of each step after the first, with the drawing of its batch."""
    stamps: list[float] = []

    def stamp(optimiser: torch.optim.Optimizer, *_: object) -> None:
        if isinstance(optimiser, torch.optim.AdamW):  # one of the two that each step runs
            stamps.append(time.process_time())

    stamping = register_optimizer_step_post_hook(stamp)
    with tempfile.TemporaryDirectory() as work, stamping:
        network = fit_segmenter(recipe, examples, Path(work) / "outline.pt")
    return network, np.diff(stamps)


def write_bundle(
    folder: Path, datasets: Sequence[Dataset], examples: Sequence[Example], tune: Sequence[Example]
) -> None:
    """As `woundgauge train` does, less the repeatability, which no column shows."""
    recipe = NetworkRecipe(**json.loads((folder / "training.json").read_text())["recipe"])
    network = Segmenter(recipe)
    network.load_state_dict(torch.load(folder / "weights.pt", weights_only=True))
    outline = export_stage(network, recipe, tune, folder / "outline.onnx")
    manifest = Manifest(
        outline=outline,
        area_repeatability=1,  # unmeasured, so nothing limits the error
        recipe={"outline": recipe.model_dump(mode="json", exclude_none=True)},
        training_data=training_data(datasets, [(e.dataset, e.case) for e in (*examples, *tune)]),
    )
    backend = EmbeddedBackend(Bundle.unfinished(manifest, folder), threads=1)
    decisions = choose_decisions(manifest, backend, tune)
    write_manifest(folder, manifest.model_copy(update={"decisions": decisions}))


def table(data: Path, shipped: Path) -> None:
    rows = {title: _RUNS / name for name, (title, _) in _ROWS.items()} | {"Shipped bundle": shipped}
    bundles = {title: Bundle.load(folder) for title, folder in rows.items()}
    with ExitStack() as stack:
        clients = {title: stack.enter_context(Client(bundle=rows[title])) for title in rows}
        scores = {title: accuracy(clients[title], bundles[title], data) for title in rows}
        seconds = latencies(clients, Dataset.load(data / "fuseg"))
    print(
        "| Model | Steps | Training, s | `fuseg` pooled Dice | `fuseg` Dice per image "
        "| Other sets, IoU per image | Latency | MB |\n|---|---|---|---|---|---|---|---|"
    )
    for title, folder in rows.items():
        budget = ["", "unequal"]
        if folder != shipped:
            record = json.loads((folder / "training.json").read_text())
            budget = [str(record["recipe"]["steps"]), f"{record['seconds']:.0f}"]
        manifest, contents = bundles[title].manifest, bundles[title].contents
        size = sum(
            len(contents[each.file]) for each in (manifest.outline, manifest.surface) if each
        )
        cost = [f"{seconds[title] / seconds['`slim`']:.1f}", f"{size / 1e6:.1f}"]
        print("|", " | ".join([title, *budget, *scores[title], *cost]), "|")


def accuracy(client: Client, bundle: Bundle, data: Path) -> list[str]:
    """Kept by the bundle's digest, so that only a new bundle is run again."""
    kept = _RUNS / f"accuracy-{bundle.digest[:16]}.json"
    if not kept.exists():
        feet, others = (tally(client, data, names) for names in (["fuseg"], _OTHER_SETS))
        pooled = metric("Dice", feet[0].sum(axis=0))
        means = [per_image("Dice", *feet), per_image("IoU", *others)]
        cells = [f"{each.value:.3f} ({each.low:.2f} to {each.high:.2f})" for each in means]
        kept.write_text(json.dumps([f"{pooled:.3f}", *cells]))
    return list(json.loads(kept.read_text()))


def tally(client: Client, data: Path, names: Sequence[str]) -> tuple[Floats, list[str]]:
    """The counts and group of each `tune` photo with a wound label. A refusal is a miss."""
    counts, groups = [], []
    for dataset in (Dataset.load(data / name) for name in names):
        for case in dataset.cases:
            if case.split == "tune" and case.image and WOUND in (truth := dataset.reference(case)):
                try:
                    reply = client.quantify(case.image.read_bytes(), include_masks=True)
                    found = found_mask(reply, counterparts(dataset, WOUND))
                except InvalidInputError:
                    found = None
                counts.append(count(truth[WOUND], found))
                groups.append(case.group)
    return np.array(counts, float), groups


def per_image(name: str, counts: Floats, groups: Sequence[str]) -> Estimate:
    """Over the photos that show a wound."""
    shown = ~np.isnan(metric("sensitivity", counts))
    return mean(np.where(shown, metric(name, counts), np.nan), groups)


def latencies(clients: dict[str, Client], dataset: Dataset) -> dict[str, float]:
    """The median of whole calls. The models take turns, so that a busy moment slows all alike."""
    photos = [case.image for case in dataset.cases if case.split == "tune" and case.image]
    seconds: dict[str, list[float]] = {title: [] for title in clients}
    for photo in (path.read_bytes() for path in photos[: _TIMED_PHOTOS + 1]):
        for title, client in clients.items():
            started = time.perf_counter()
            client.quantify(photo)
            seconds[title].append(time.perf_counter() - started)
    return {title: float(np.median(each[1:])) for title, each in seconds.items()}


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["train", data, *names] if set(names) <= set(_ROWS):
            train(Path(data), names)
        case ["table", data]:
            table(Path(data), SHIPPED_BUNDLE)
        case ["table", data, bundle]:
            table(Path(data), Path(bundle))
        case _:
            sys.exit(f"{__doc__}The names are {', '.join(_ROWS)}.")
