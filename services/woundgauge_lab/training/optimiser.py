"""Moves a network's weights down their gradients."""

from typing import Any

import torch
from torch import Tensor, nn

from woundgauge_lab.training.recipe import Schedule

_LEAST_MATRIX_SIDE = 16  # a head or a depthwise filter bank has too few directions to even out
_LONGEST_GRADIENT = 2.0


class Optimiser:
    """AdamW, or Muon for the filter banks and AdamW for the rest. Expects channels last."""

    def __init__(self, network: nn.Module, encoder: nn.Module, recipe: Schedule) -> None:
        self._network, self._recipe = network, recipe
        pretrained = set(encoder.parameters())
        self._matrices = {
            layer.weight: _as_matrix(layer.weight.detach())
            for layer in network.modules()
            if recipe.optimiser == "muon" and _is_filter_bank(layer)
        }
        others = {each: each for each in network.parameters() if each not in self._matrices}

        def groups(weights: dict[Any, Any]) -> list[dict[str, Any]]:
            return [
                {
                    "params": [weights[p] for p in weights if (p in pretrained) == is_],
                    "share": share,
                }
                for is_, share in ((True, recipe.encoder_rate_share), (False, 1))
            ]

        decay = recipe.weight_decay
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups(others), weight_decay=decay, fused=True)
        ]
        if self._matrices:
            self._parts.append(
                torch.optim.Muon(
                    groups(self._matrices), weight_decay=decay, adjust_lr_fn="match_rms_adamw"
                )
            )

    def descend(self, loss: Tensor, step: int) -> None:
        self._network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._network.parameters(), _LONGEST_GRADIENT)
        for weights, matrix in self._matrices.items():
            matrix.grad = None if weights.grad is None else _as_matrix(weights.grad)
        rate = self._recipe.learning_rate * _schedule(step / self._recipe.steps)
        for part in self._parts:
            for group in part.param_groups:
                group["lr"] = rate * group["share"]
            part.step()

    def state_dict(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts]

    def load_state_dict(self, states: list[dict[str, Any]]) -> None:
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(state)


def _is_filter_bank(layer: nn.Module) -> bool:
    return isinstance(layer, nn.Conv2d) and min(layer.weight.shape[:2]) >= _LEAST_MATRIX_SIDE


def _as_matrix(filters: Tensor) -> Tensor:
    """A view, so that Muon, which takes only matrices, moves the filters themselves."""
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)


def _schedule(progress: float) -> float:
    """Warm up, hold, then fall in a line."""
    return min((progress + 1e-3) / 0.02, 1.0, (1 - progress) / 0.6)
