"""Starts a network from an earlier bundle's, whose ONNX file is all that is left of it."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError

_SAMPLES = 64  # enough for batch statistics
_Filters = tuple[Tensor, Tensor]  # weights and biases


@torch.no_grad()
def adopt(
    network: nn.Module, encoder: nn.Module, graph: bytes, draw: Callable[[int], tuple[Pixels, Any]]
) -> None:
    """Afterwards the layers that were taken compute what the graph's do."""
    steps = range(math.ceil(_SAMPLES / len(draw(0)[0])))
    pixels = torch.cat([torch.as_tensor(draw(step)[0]) for step in steps])
    folded = take_filters(network, encoder, graph, pixels[:1])
    hooks = [
        norm.register_forward_pre_hook(lambda norm, maps: _unfold(norm, maps[0], *folded[norm]))
        for norm in folded
    ]
    network(pixels)
    for hook in hooks:
        hook.remove()


@torch.no_grad()
def take_filters(
    network: nn.Module, encoder: nn.Module, graph: bytes, sample: Tensor
) -> dict[nn.Module, _Filters]:
    """Copies the convolutions in order, for as long as they fit, which the encoder's must.

    Returns the gains and biases that are left for each normalisation to apply.
    """
    layers = _layers_as_run(network.eval(), sample)
    convolutions = [
        (layer, after)
        for layer, after in zip(layers, [*layers[1:], None], strict=True)
        if isinstance(layer, nn.Conv2d)
    ]
    lacking = {layer for layer, _ in convolutions} & set(encoder.modules())
    folded: dict[nn.Module, _Filters] = {}
    for (layer, after), (weights, biases) in zip(convolutions, _filters(graph), strict=False):
        if layer.weight.shape != weights.shape:
            break
        lacking.discard(layer)
        if isinstance(after, nn.BatchNorm2d):
            # Filters keep the length that they had, since it sets how fast they learn.
            gains = (_lengths(weights) / _lengths(layer.weight).clamp(min=1e-4)).clamp(min=1e-8)
            weights = weights / gains.view(-1, 1, 1, 1)
            folded[after], biases = (gains, biases), torch.zeros_like(biases)
        layer.weight.copy_(weights)
        if layer.bias is not None:
            layer.bias.copy_(biases)
    if lacking or not folded:
        raise InvalidInputError(
            "RECIPE_INVALID", "The recipe's encoder is not that of the --start-from bundle."
        )
    return folded


def _unfold(norm: nn.BatchNorm2d, maps: Tensor, gains: Tensor, biases: Tensor) -> None:
    """The export merged each normalisation into its convolution. This parts them again."""
    norm.running_var, norm.running_mean = torch.var_mean(maps, (0, 2, 3))
    norm.weight.copy_(gains * (norm.running_var + norm.eps).sqrt())
    norm.bias.copy_(gains * norm.running_mean + biases)


def _layers_as_run(network: nn.Module, pixels: Tensor) -> list[nn.Module]:
    order: list[nn.Module] = []
    hooks = [
        layer.register_forward_pre_hook(lambda layer, _: order.append(layer))
        for layer in network.modules()
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)
    ]
    network(pixels)
    for hook in hooks:
        hook.remove()
    return order


def _filters(graph: bytes) -> Iterator[_Filters]:
    model = onnx.load_from_string(graph).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in model.initializer}
    for node in model.node:
        if node.op_type in ("Cast", "Identity") and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]].float()
        elif node.op_type == "Conv":
            weights, *biases = (stored[name] for name in node.input[1:])
            yield weights, biases[0] if biases else torch.zeros(len(weights))


def _lengths(weights: Tensor) -> Tensor:
    return torch.linalg.vector_norm(weights.flatten(1), dim=1)  # type: ignore[no-any-return]
