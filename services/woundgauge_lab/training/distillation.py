"""A small network learns from a large one, on the very samples that it is shown."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from woundgauge.inference.bundle import sha256
from woundgauge_lab.training.examples import UNKNOWN
from woundgauge_lab.training.losses import enlarged, masked_loss
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.recipe import NetworkRecipe

_SURE = 0.6  # the logit beyond which the teacher's answer stands in for a missing label
_SOFTNESS = 2  # its doubts say more than its answers do


class Teacher:
    def __init__(self, network: Segmenter, recipe: NetworkRecipe) -> None:
        self.network, self.recipe = network.eval().requires_grad_(False), recipe

    def digest(self) -> str:
        weights = self.network.state_dict().values()
        return sha256(b"".join(each.cpu().numpy().tobytes() for each in weights))


class Pupil(nn.Module):
    """A network with what it needs only while it is taught."""

    def __init__(self, network: Segmenter, recipe: NetworkRecipe, teacher: Teacher) -> None:
        super().__init__()
        self.network, self._teacher, self._recipe = network, teacher, recipe
        self._layers = [teacher.recipe.surfaces.index(name) for name in recipe.surfaces]
        blank = torch.zeros(1, recipe.train_side, recipe.train_side, 3)
        with torch.no_grad():
            own, taught = (
                each.eval().with_features(blank.to(each.normalise.mean.device))[1].shape[1]
                for each in (network, teacher.network)
            )
        self.projection = nn.Conv2d(own, taught, 1)

    def forward(self, pixels: Tensor, codes: Tensor) -> Tensor:
        """The loss."""
        answers, insight = self._teacher.network.to(pixels.device).with_features(pixels)
        answers = torch.stack([answers[:, layer] for layer in self._layers], 1).float()
        logits, features = self.network.with_features(pixels)
        full = enlarged(answers, codes)
        filled = torch.where((codes == UNKNOWN) & (full.abs() > _SURE), full > 0, codes)
        doubts = functional.binary_cross_entropy_with_logits(
            logits.float() / _SOFTNESS, (enlarged(answers, logits) / _SOFTNESS).sigmoid()
        )
        insight = functional.adaptive_avg_pool2d(insight, features.shape[-1])
        likeness = functional.cosine_similarity(self.projection(features), insight).mean()
        loss = masked_loss(logits, filled, self._recipe) + _SOFTNESS * doubts
        return loss + self._recipe.feature_weight * (1 - likeness)
