"""Trains one segmentation network."""

from collections.abc import Sequence
from pathlib import Path

import torch

from woundgauge.inference.bundle import sha256
from woundgauge_lab.training.batches import Batches
from woundgauge_lab.training.distillation import Pupil, Teacher
from woundgauge_lab.training.examples import Example, examples_digest
from woundgauge_lab.training.fit import fit
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.plain_batches import PlainBatches
from woundgauge_lab.training.recipe import NetworkRecipe
from woundgauge_lab.training.warm_start import adopt


def fit_segmenter(
    recipe: NetworkRecipe,
    examples: Sequence[Example],
    checkpoint: Path,
    teacher: Teacher | None = None,
    start: bytes | None = None,
) -> Segmenter:
    """`start` is the ONNX graph of a network to go on from."""
    torch.manual_seed(recipe.seed)
    network = Segmenter(recipe, recipe.pretrained and not checkpoint.exists())
    batches = PlainBatches if recipe.augmentation == "papers" else Batches
    draw, origin = batches(examples, recipe).draw, {"data": examples_digest(examples)}
    encoder = network.body.encoder
    if start:
        origin["start"] = sha256(start)
        if not checkpoint.exists():
            adopt(network, encoder, start, draw)
    if teacher:
        pupil = Pupil(network, recipe, teacher)
        origin["teacher"] = teacher.digest()
        fit(pupil, encoder, recipe, draw, pupil, checkpoint, origin)
    else:
        fit(network, encoder, recipe, draw, network.loss, checkpoint, origin)
    return network
