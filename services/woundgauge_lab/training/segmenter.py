"""Trains one segmentation network."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from woundgauge_lab.training.batches import Batches
from woundgauge_lab.training.examples import PRESENT, UNKNOWN, Example, examples_digest
from woundgauge_lab.training.fit import fit
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.recipe import NetworkRecipe

_WOUND_WEIGHT = 3  # every size rests on the edge, so the tissues must not crowd it out


def fit_segmenter(
    recipe: NetworkRecipe,
    examples: Sequence[Example],
    checkpoint: Path,
) -> nn.Module:
    torch.manual_seed(recipe.seed)
    network = Segmenter(recipe, recipe.pretrained and not checkpoint.exists())
    draw, digest = Batches(examples, recipe).draw, examples_digest(examples)
    return fit(network, network.unet.encoder, recipe, draw, masked_loss, checkpoint, digest)


def masked_loss(logits: Tensor, codes: Tensor) -> Tensor:
    """Cross-entropy plus Dice, over the pixels whose label is known."""
    logits = functional.interpolate(logits.contiguous(), codes.shape[2:], mode="bilinear")
    known, truth = (codes != UNKNOWN).float(), (codes == PRESENT).float()
    entropy = functional.binary_cross_entropy_with_logits(logits, truth, known, reduction="sum")
    found = logits.sigmoid() * known
    overlap, size = (found * truth).sum((2, 3)), truth.sum((2, 3))
    total = found.sum((2, 3)) + size
    # Dice by photo makes small wounds count; pooled Dice also punishes false alarms.
    weight = torch.ones_like(size[0])
    weight[0] = _WOUND_WEIGHT
    dice = _dice_loss(overlap, total, weight * (size > 0))
    dice += _dice_loss(overlap.sum(0), total.sum(0), weight * (size.sum(0) > 0))
    return entropy / known.sum().clamp(min=1) + dice / 2


def _dice_loss(overlap: Tensor, total: Tensor, weight: Tensor) -> Tensor:
    loss: Tensor = (weight * (1 - (2 * overlap + 1) / (total + 1))).sum()
    return loss / weight.sum().clamp(min=1)
