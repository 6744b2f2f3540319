"""U-Net, DeepLabV3, PSPNet and FPN, as segmentation-models-pytorch builds them."""

import math
from typing import Any

import segmentation_models_pytorch as smp
import torch
from torch import Tensor, nn
from torch.nn import functional

from woundgauge_lab.training.encoders import find_encoder
from woundgauge_lab.training.recipe import NetworkRecipe

# The library's PSPNet drops the encoder's last two stages. The paper's dilates them.
_OPTIONS: dict[str, dict[str, Any]] = {"pspnet": {"encoder_depth": 5, "output_stride": 8}}


class PublishedSegmenter(nn.Module):
    """The library's last upsampling aligns corners. It is left to the device, which does not."""

    def __init__(self, recipe: NetworkRecipe, pretrained: bool) -> None:
        super().__init__()
        model: Any = smp.create_model(
            recipe.architecture,
            *find_encoder(recipe.encoder, pretrained),
            classes=len(recipe.surfaces),
            **_OPTIONS.get(recipe.architecture, {}),
        )
        self.encoder, self.decoder = model.encoder, model.decoder
        self.head = model.segmentation_head[0]
        if recipe.architecture == "pspnet":
            pyramid = self.decoder.psp
            pyramid.blocks = nn.ModuleList(_Pooled(b.pool_size, b.pool[1]) for b in pyramid.blocks)
        if recipe.architecture == "fpn":
            _align_cell_centres(self.decoder)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        maps = self.encoder(image)
        return self.head(self.decoder(maps)), maps[-1]


def _align_cell_centres(decoder: Any) -> None:
    """Aligning corners would push the coarse levels outwards, by up to 14 pixels at the border."""
    for layer in list(decoder.modules()):
        if getattr(layer, "upsample", False):
            layer.upsample = False
            layer.block.append(nn.Upsample(scale_factor=2, mode="bilinear"))


class _Pooled(nn.Module):
    """A level of PSPNet's pyramid. ONNX pools only into equal bins, so this multiplies."""

    def __init__(self, bins: int, mix: nn.Module) -> None:
        super().__init__()
        self.bins, self.mix = bins, mix

    def forward(self, maps: Tensor) -> Tensor:
        size = [int(side) for side in maps.shape[2:]]
        down, across = (_averages(side, self.bins).to(maps.device) for side in size)
        pooled = self.mix(down @ maps @ across.T)
        return functional.interpolate(pooled, size, mode="bilinear", align_corners=True)


def _averages(cells: int, bins: int) -> Tensor:
    """Bins x cells: each cell's weight in adaptive average pooling."""
    spans = [range(n * cells // bins, math.ceil((n + 1) * cells / bins)) for n in range(bins)]
    return torch.tensor([[(cell in span) / len(span) for cell in range(cells)] for span in spans])
