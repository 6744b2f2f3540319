"""The segmentation network, from bytes of RGB to logits."""

import segmentation_models_pytorch as smp
import torch
from torch import Tensor, nn

from woundgauge.errors import InvalidInputError
from woundgauge_lab.training.recipe import NetworkRecipe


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
    """A U-Net with as many decoder stages as the recipe has channels.

    Three stages give logits at a quarter of the input's side. They interpolate to a smooth edge,
    and the two stages left out would cost more than the rest of the network.
    """

    def __init__(self, recipe: NetworkRecipe, pretrained: bool = False) -> None:
        super().__init__()
        channels = recipe.decoder_channels
        self.normalise = Normalise()
        try:
            self.unet = smp.Unet(
                recipe.encoder,
                encoder_weights=pretrained or None,
                decoder_channels=(*channels, 1, 1)[:5],
            )
        except (KeyError, RuntimeError) as error:
            message = f"The encoder {recipe.encoder} cannot be loaded: {error}"
            raise InvalidInputError("RECIPE_INVALID", message) from None
        self.unet.decoder.blocks = self.unet.decoder.blocks[: len(channels)]
        head = nn.Conv2d(channels[-1], len(recipe.surfaces), 3, padding=1)
        nn.init.constant_(head.get_parameter("bias"), -3.0)  # most pixels are background
        self.unet.segmentation_head = head

    def forward(self, pixels: Tensor) -> Tensor:
        logits: Tensor = self.unet(self.normalise(pixels))
        return logits
