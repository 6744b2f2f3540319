"""The segmentation network, from bytes of RGB to logits."""

from typing import Any

import torch
from torch import Tensor, nn

from woundgauge.errors import InvalidInputError
from woundgauge_lab.training.published import PublishedSegmenter
from woundgauge_lab.training.recipe import NetworkRecipe
from woundgauge_lab.training.slim import SlimSegmenter
from woundgauge_lab.training.transformer import TransformerSegmenter


class Normalise(nn.Module):
    """Batch x rows x columns x RGB bytes to what ImageNet encoders expect.

    It is part of the exported graph, so that training and every backend agree.
    """

    mean: Tensor
    gain: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))
        self.register_buffer("gain", 1 / (255 * torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)))

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels.permute(0, 3, 1, 2).float() - self.mean) * self.gain


class Segmenter(nn.Module):
    def __init__(self, recipe: NetworkRecipe, pretrained: bool = False) -> None:
        super().__init__()
        self.normalise = Normalise()
        try:
            self.body: Any = _body(recipe, pretrained)
        except (KeyError, RuntimeError, TypeError) as error:
            message = f"The encoder {recipe.encoder} cannot be loaded: {error}"
            raise InvalidInputError("RECIPE_INVALID", message) from None
        nn.init.constant_(self.body.head.bias, -3.0)  # most pixels are background

    def forward(self, pixels: Tensor) -> Tensor:
        return self.with_features(pixels)[0]

    def with_features(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, and the encoder's deepest features."""
        logits, features = self.body(self.normalise(pixels))
        return logits, features


def _body(recipe: NetworkRecipe, pretrained: bool) -> nn.Module:
    if recipe.architecture == "slim":
        return SlimSegmenter(recipe, pretrained)
    if recipe.architecture == "vit":
        return TransformerSegmenter(recipe, pretrained)
    return PublishedSegmenter(recipe, pretrained)
