"""One of the classifier's two networks, and its fine-tuning."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from woundgauge.errors import InvalidInputError
from woundgauge.inference.bundle import sha256
from woundgauge_lab.training.dfu.recipe import DfuRecipe
from woundgauge_lab.training.dfu.sources import Source, sources_digest
from woundgauge_lab.training.dfu.windows import Windows
from woundgauge_lab.training.fit import fit
from woundgauge_lab.training.network import Normalise
from woundgauge_lab.training.recipe import Schedule
from woundgauge_lab.training.warm_start import adopt

_LABEL_NOISE = 0.02  # some wounds beside the outlined one were left unmarked
_HEAD_DAMPING = 4  # a thousand features would make the first steps overshoot


class Cnn(nn.Module):
    """From bytes of RGB to pooled features. The last of them is the network's own logit."""

    def __init__(self, backbone: str, pretrained: bool) -> None:
        super().__init__()
        if not timm.is_model(backbone):
            raise InvalidInputError("RECIPE_INVALID", f"timm has no encoder named {backbone}.")
        self.normalise = Normalise()
        encoder: Any = timm.create_model(backbone, pretrained, num_classes=0)
        self.encoder = encoder
        self.head = nn.Linear(encoder.num_features, 1)
        nn.init.zeros_(self.head.weight)

    def forward(self, pixels: Tensor) -> Tensor:
        maps = self.encoder.forward_features(self.normalise(pixels))
        # The mean alone would drown a small ulcer in the skin around it.
        pooled = (maps.mean((2, 3)) + maps.amax((2, 3))) / 2
        return torch.cat([pooled, self.head(pooled) / _HEAD_DAMPING], 1)


def fit_cnn(
    schedule: Schedule,
    recipe: DfuRecipe,
    sources: Sequence[Source],
    checkpoint: Path,
    start: bytes | None = None,
) -> nn.Module:
    """`start` is the ONNX graph of a network to go on from."""
    torch.manual_seed(schedule.seed)
    network = Cnn(schedule.encoder, schedule.pretrained and not checkpoint.exists())
    draw = partial(Windows(sources, recipe).draw, schedule.batch, schedule.seed)
    origin = {"data": sources_digest(sources, (recipe.input_side, recipe.emphasis))}
    if start:
        origin["start"] = sha256(start)
        if not checkpoint.exists():
            adopt(network, network.encoder, start, draw)
    fit(
        network,
        network.encoder,
        schedule,
        draw,
        lambda pixels, ulcers: _loss(network(pixels).float(), ulcers),
        checkpoint,
        origin,
    )
    return network


def _loss(outputs: Tensor, ulcers: Tensor) -> Tensor:
    targets = ulcers.clamp(_LABEL_NOISE, 1 - _LABEL_NOISE)
    return functional.binary_cross_entropy_with_logits(outputs[:, -1], targets)
