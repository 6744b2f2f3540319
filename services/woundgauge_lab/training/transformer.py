"""A vision transformer with a convolutional decoder: too slow to serve, but a good teacher."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from woundgauge_lab.training.recipe import NetworkRecipe

_WIDTHS = (256, 128, 64)


class TransformerSegmenter(nn.Module):
    """Tokens say what is there, and a few convolutions on the pixels say where its edge is."""

    def __init__(self, recipe: NetworkRecipe, pretrained: bool) -> None:
        super().__init__()
        encoder: Any = timm.create_model(
            recipe.encoder, pretrained, num_classes=0, drop_path_rate=0.1
        )
        self.encoder, patch = encoder, encoder.patch_embed.patch_size
        self._size = tuple(round(recipe.train_side / side) * side for side in patch)
        encoder.set_input_size(self._size)
        wide, middle, narrow = _WIDTHS
        self.tokens = nn.Sequential(_conv(4 * encoder.num_features, wide, 1), _conv(wide, wide))
        self.fine = nn.Sequential(_conv(3, 32, stride=2), _conv(32, narrow, stride=2))
        self.coarse = _conv(narrow, narrow, stride=2)
        self.up_coarse = _conv(wide + narrow, middle)
        self.up_fine = nn.Sequential(_conv(middle + narrow, narrow), _conv(narrow, narrow))
        self.head = nn.Conv2d(narrow, len(recipe.surfaces), 1)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, and the last block's features."""
        depth = len(self.encoder.blocks)
        maps = self.encoder.forward_intermediates(
            _resized(image, self._size),
            [depth * n // 4 - 1 for n in range(1, 5)],
            norm=True,
            intermediates_only=True,
        )
        fine = self.fine(image)
        joined = self.tokens(torch.cat(maps, 1))
        for up, skip in ((self.up_coarse, self.coarse(fine)), (self.up_fine, fine)):
            joined = up(torch.cat([_resized(joined, skip.shape[2:]).to(skip.dtype), skip], 1))
        return self.head(joined), maps[-1]


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _resized(maps: Tensor, size: tuple[int, ...]) -> Tensor:
    return functional.interpolate(maps, size, mode="bilinear")
