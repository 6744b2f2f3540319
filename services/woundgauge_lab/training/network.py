"""The segmentation network, from bytes of RGB to logits."""

from typing import Any

import torch
from torch import Tensor, nn

from woundgauge.errors import InvalidInputError
from woundgauge_lab.training.instances import InstanceSegmenter
from woundgauge_lab.training.losses import masked_loss
from woundgauge_lab.training.published import PublishedSegmenter
from woundgauge_lab.training.recipe import NetworkRecipe
from woundgauge_lab.training.slim import SlimSegmenter
from woundgauge_lab.training.transformer import TransformerSegmenter
from woundgauge_lab.training.warm_start import take_filters

# What the libraries raise when an encoder does not suit an architecture or a side.
_MISFITS = (AssertionError, KeyError, RuntimeError, TypeError, ValueError)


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
        self.normalise, self._recipe = Normalise(), recipe
        try:
            body: Any = _body(recipe, pretrained)
        except OSError as error:
            raise InvalidInputError(
                "WEIGHTS_UNAVAILABLE",
                f"The weights of {recipe.encoder} cannot be fetched from huggingface.co. Check the "
                f"connection, choose another encoder, or set pretrained = false. ({error})",
            ) from None
        except _MISFITS as error:
            raise _misfit(recipe, error) from None
        self.body = body
        if recipe.architecture != "maskrcnn":
            nn.init.constant_(body.head.bias, -3.0)  # most pixels are background

    def forward(self, pixels: Tensor) -> Tensor:
        return self.with_features(pixels)[0]

    def with_features(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, and the encoder's deepest features."""
        logits, features = self.body(self.normalise(pixels))
        return logits, features

    def loss(self, pixels: Tensor, codes: Tensor) -> Tensor:
        if isinstance(self.body, InstanceSegmenter):
            return self.body.loss(self.normalise(pixels), codes)
        return masked_loss(self(pixels), codes, self._recipe)


def try_out(recipe: NetworkRecipe, start: bytes | None = None) -> None:
    """Refuses a network that cannot be built or run, before hours go into another."""
    network = Segmenter(recipe, recipe.pretrained).eval()
    try:
        with torch.no_grad():
            for side in {recipe.train_side, recipe.export_side or recipe.input_side}:
                network(torch.zeros(1, side, side, 3))
    except _MISFITS as error:
        raise _misfit(recipe, error) from None
    if start:
        take_filters(network, network.body.encoder, start, torch.zeros(1, side, side, 3))


def _misfit(recipe: NetworkRecipe, error: Exception) -> InvalidInputError:
    message = f"A {recipe.architecture} network cannot be built on {recipe.encoder}: {error}"
    return InvalidInputError("RECIPE_INVALID", message)


def _body(recipe: NetworkRecipe, pretrained: bool) -> nn.Module:
    if recipe.architecture == "slim":
        return SlimSegmenter(recipe, pretrained)
    if recipe.architecture == "vit":
        return TransformerSegmenter(recipe, pretrained)
    if recipe.architecture == "maskrcnn":
        return InstanceSegmenter(recipe, pretrained)
    return PublishedSegmenter(recipe, pretrained)
