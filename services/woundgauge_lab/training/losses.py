"""How wrong a segmentation is."""

import torch
from torch import Tensor
from torch.nn import functional

from woundgauge.surfaces import WOUND
from woundgauge_lab.training.examples import PRESENT, UNKNOWN
from woundgauge_lab.training.recipe import NetworkRecipe

_WOUND_WEIGHT = 3  # every size rests on the edge, so the tissues must not crowd it out
_FALSE_ALARM_WEIGHT = 0.05


def enlarged(logits: Tensor, codes: Tensor) -> Tensor:
    return functional.interpolate(logits.float().contiguous(), codes.shape[2:], mode="bilinear")


def masked_loss(logits: Tensor, codes: Tensor, recipe: NetworkRecipe) -> Tensor:
    """Dice, alone or mixed with cross-entropy, over the pixels whose label is known."""
    if len(recipe.surfaces) > 1 and recipe.train_side % 3 == 0:
        # Still finer than the logits. On every pixel, the loss takes as long as the network.
        codes = codes[..., 1::3, 1::3]
    logits = enlarged(logits, codes)
    known, truth = (codes != UNKNOWN).float(), (codes == PRESENT).float()
    found = logits.sigmoid() * known
    overlap, size = (found * truth).sum((2, 3)), truth.sum((2, 3))
    total = found.sum((2, 3)) + size
    # Dice by photo makes small wounds count; pooled Dice also punishes false alarms.
    weight = torch.ones_like(size[0])
    weight[:1].fill_(_WOUND_WEIGHT if recipe.surfaces[0] == WOUND else 1)
    dice = _dice_loss(overlap, total, weight * (size > 0))
    dice += _dice_loss(overlap.sum(0), total.sum(0), weight * (size.sum(0) > 0))
    if recipe.loss == "dice":
        return dice / 2
    entropy = functional.binary_cross_entropy_with_logits(logits, truth, known, reduction="sum")
    return entropy / known.sum().clamp(min=1) + dice / 2 + _false_alarm_loss(logits, known, size)


def _dice_loss(overlap: Tensor, total: Tensor, weight: Tensor) -> Tensor:
    loss: Tensor = (weight * (1 - (2 * overlap + 1) / (total + 1))).sum()
    return loss / weight.sum().clamp(min=1)


def _false_alarm_loss(logits: Tensor, known: Tensor, size: Tensor) -> Tensor:
    """A speck costs little by area, yet it makes a finding in a photo that should have none."""
    peaks = torch.where(known > 0, logits, -20).amax((2, 3))
    return _FALSE_ALARM_WEIGHT * (functional.softplus(peaks) * (size == 0)).mean()
