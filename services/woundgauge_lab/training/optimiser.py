"""Moves a network's weights down their gradients."""

from typing import Any

import torch
from torch import Tensor, nn

from woundgauge_lab.training.precision import reduced_precision
from woundgauge_lab.training.recipe import Schedule

_LEAST_MATRIX_SIDE = 16  # a head or a depthwise filter bank has too few directions to even out
_LONGEST_GRADIENT = 2.0
_MOMENTUM = 0.95


class Optimiser:
    """AdamW, or Muon for the filter banks and AdamW for the rest."""

    def __init__(self, network: nn.Module, encoder: nn.Module, recipe: Schedule) -> None:
        self._network, self._recipe = network, recipe
        pretrained = set(encoder.parameters())
        banks = {
            layer.weight
            for layer in network.modules()
            if recipe.optimiser == "muon" and _is_filter_bank(layer)
        }

        def groups(of_banks: bool) -> list[dict[str, Any]]:
            weights = [each for each in network.parameters() if (each in banks) == of_banks]
            return [
                {
                    "params": [each for each in weights if (each in pretrained) == is_],
                    "share": share,
                }
                for is_, share in ((True, recipe.encoder_rate_share), (False, 1))
            ]

        decay = recipe.weight_decay
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups(of_banks=False), weight_decay=decay, fused=True),
            _Muon(groups(of_banks=True), {"weight_decay": decay}),
        ]

    def descend(self, loss: Tensor, step: int) -> None:
        self._network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._network.parameters(), _LONGEST_GRADIENT)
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


class _Muon(torch.optim.Optimizer):
    """Jordan's Muon (2024), with steps of AdamW's size as in Liu et al., arXiv 2502.16982.

    PyTorch's takes no filters, and its bfloat16 doubles a step's time on a processor without it.
    """

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for filters in (each for each in group["params"] if each.grad is not None):
                gradient = filters.grad.flatten(1)
                momentum = self.state[filters].setdefault("momentum", torch.zeros_like(gradient))
                momentum.lerp_(gradient, 1 - _MOMENTUM)
                move = _orthogonal(gradient.lerp(momentum, _MOMENTUM))
                size = group["lr"] * 0.2 * max(move.shape) ** 0.5
                filters.mul_(1 - group["lr"] * group["weight_decay"])
                filters.sub_(move.reshape(filters.shape), alpha=size)


def _is_filter_bank(layer: nn.Module) -> bool:
    return isinstance(layer, nn.Conv2d) and min(layer.weight.shape[:2]) >= _LEAST_MATRIX_SIDE


def _orthogonal(matrix: Tensor) -> Tensor:
    """Brings each singular value near to 1, by five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-12)
    with reduced_precision(matrix.device):
        for _ in range(5):
            gram = matrix @ matrix.T
            polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
            matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix


def _schedule(progress: float) -> float:
    """Warm up, hold, then fall in a line."""
    return min((progress + 1e-3) / 0.02, 1.0, (1 - progress) / 0.6)
