"""The shipped architecture: a U-Net cut down to what a processor runs quickly."""

import segmentation_models_pytorch as smp
from segmentation_models_pytorch.base.modules import Conv2dReLU
from torch import Tensor, nn
from torch.nn import functional

from woundgauge_lab.training.encoders import find_encoder
from woundgauge_lab.training.recipe import NetworkRecipe


class SlimSegmenter(nn.Module):
    """It has as many decoder stages as the recipe has channels.

    Three stages give logits at a quarter of the input's side. They interpolate to a smooth edge,
    and the two stages left out would cost more than the rest of the network.
    """

    def __init__(self, recipe: NetworkRecipe, pretrained: bool) -> None:
        super().__init__()
        name, weights = find_encoder(recipe.encoder, pretrained)
        self.encoder = smp.encoders.get_encoder(name, weights=weights)
        deepest, *skips = self.encoder.out_channels[::-1]
        widths = recipe.decoder_channels
        self.stages = nn.ModuleList(map(_Stage, (deepest, *widths), skips, widths))
        self.head = nn.Conv2d(widths[-1], len(recipe.surfaces), 1)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        deepest, *skips = self.encoder(image)[::-1]
        maps = deepest
        for stage, skip in zip(self.stages, skips, strict=False):
            maps = stage(maps, skip)
        return self.head(maps), deepest


class _Stage(nn.Module):
    """Narrows before it enlarges, and adds where a U-Net would join: that halves the time."""

    def __init__(self, coarse: int, skip: int, width: int) -> None:
        super().__init__()
        self.coarse, self.skip = (
            nn.Sequential(nn.Conv2d(channels, width, 1, bias=False), nn.BatchNorm2d(width))
            for channels in (coarse, skip)
        )
        self.mix = nn.Sequential(*(Conv2dReLU(width, width, 3, padding=1) for _ in range(2)))

    def forward(self, coarse: Tensor, skip: Tensor) -> Tensor:
        enlarged = functional.interpolate(self.coarse(coarse), scale_factor=2)
        mixed: Tensor = self.mix((enlarged.to(skip.dtype) + self.skip(skip)).relu())
        return mixed
