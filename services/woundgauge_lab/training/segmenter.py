"""Trains one segmentation network."""

from collections.abc import Sequence
from pathlib import Path

import torch

from woundgauge_lab.training.batches import Batches
from woundgauge_lab.training.distillation import Pupil, Teacher
from woundgauge_lab.training.examples import Example, examples_digest
from woundgauge_lab.training.fit import fit
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.plain_batches import PlainBatches
from woundgauge_lab.training.recipe import NetworkRecipe


def fit_segmenter(
    recipe: NetworkRecipe,
    examples: Sequence[Example],
    checkpoint: Path,
    teacher: Teacher | None = None,
) -> Segmenter:
    torch.manual_seed(recipe.seed)
    network = Segmenter(recipe, recipe.pretrained and not checkpoint.exists())
    batches = PlainBatches if recipe.augmentation == "papers" else Batches
    draw, origin = batches(examples, recipe).draw, {"data": examples_digest(examples)}
    encoder = network.body.encoder
    if teacher:
        pupil = Pupil(network, recipe, teacher)
        origin["teacher"] = teacher.recipe.model_dump_json()
        fit(pupil, encoder, recipe, draw, pupil, checkpoint, origin)
    else:
        fit(network, encoder, recipe, draw, network.loss, checkpoint, origin)
    return network
