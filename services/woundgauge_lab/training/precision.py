"""Which parts of a network train in bfloat16."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn


def reduced_precision(device: torch.device) -> torch.autocast:
    """Without hardware for it, bfloat16 is slower than float32."""
    supported = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=supported)


@contextmanager
def depthwise_in_float32(network: nn.Module) -> Iterator[None]:
    """A processor takes up to 20 times as long over such a layer's gradient in bfloat16."""
    layers = [
        layer
        for layer in network.modules()
        if type(layer) is nn.Conv2d
        and layer.groups > 1
        and (layer.stride[0] > 1 or layer.kernel_size[0] > 3)
    ]
    for layer in layers:
        vars(layer)["forward"] = partial(_in_float32, layer)
    try:
        yield
    finally:
        for layer in layers:
            del vars(layer)["forward"]


def _in_float32(layer: nn.Conv2d, maps: Tensor) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        return nn.Conv2d.forward(layer, maps.float()).to(maps.dtype)
