"""The training loop: seeded, checkpointed and resumable."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cv2
import structlog
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from woundgauge.errors import InvalidInputError
from woundgauge_lab.training.optimiser import Optimiser
from woundgauge_lab.training.precision import depthwise_in_float32, reduced_precision
from woundgauge_lab.training.recipe import Schedule

_CHECKPOINT_SECONDS = 60
_log = structlog.get_logger()


def fit(
    network: nn.Module,
    encoder: nn.Module,
    recipe: Schedule,
    draw: Callable[[int], tuple[object, object]],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    checkpoint: Path,
    origin: dict[str, str],
) -> None:
    """Train from `checkpoint` if it exists. `network` ends with its weights' running average.

    `loss_of` takes a batch as `draw` gives it. `origin` names all else that the weights depend on.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.train().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    weights = [each for each in network.state_dict().values() if each.is_floating_point()]
    average = [each.clone() for each in weights]
    optimiser = Optimiser(network, encoder, recipe)
    # A trained network can be exported at any side.
    run = {"recipe": recipe.model_dump(exclude={"export_side"}), **origin}
    start = 0
    if checkpoint.exists():
        state = _read(checkpoint, run)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        start, average = state["step"], [each.to(device) for each in state["average"]]
    losses, saved = [], time.monotonic()
    steps = range(start, recipe.steps)
    with depthwise_in_float32(network):
        for step, batch in zip(steps, _batches(draw, steps, device), strict=True):
            if step in (start, recipe.frozen_steps):
                learns = step >= recipe.frozen_steps
                encoder.requires_grad_(learns).train(learns)  # frozen, its batch statistics stay
            torch.default_generator.manual_seed(recipe.seed * recipe.steps + step)  # for dropout
            with reduced_precision(device):
                loss = loss_of(*(each.to(device, non_blocking=True) for each in batch))
            optimiser.descend(loss, step)
            torch._foreach_lerp_(average, weights, max(0.004, 9 / (step + 10)))
            losses.append(loss.detach())
            if time.monotonic() - saved > _CHECKPOINT_SECONDS or step + 1 == recipe.steps:
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                unfinished = checkpoint.with_suffix(".part")
                torch.save({**state, "average": average, "step": step + 1, "run": run}, unfinished)
                unfinished.replace(checkpoint)
                mean = round(torch.stack(losses).mean().item(), 4)
                _log.info("trained", network=checkpoint.stem, step=step + 1, loss=mean)
                losses, saved = [], time.monotonic()
    torch._foreach_copy_(weights, average)
    network.cpu().eval()


def _batches(
    draw: Callable[[int], tuple[object, object]], steps: range, device: torch.device
) -> Iterable[list[Tensor]]:
    """A GPU outruns one core's drawing, so there the other cores draw ahead."""
    ahead = device.type == "cuda" and len(steps) > 0
    return DataLoader(
        _Draws(draw),
        batch_size=None,
        sampler=steps,
        num_workers=min(12, os.cpu_count() or 1) if ahead else 0,
        pin_memory=ahead,
        worker_init_fn=_use_one_thread,
    )


class _Draws(torch.utils.data.Dataset[tuple[object, object]]):
    def __init__(self, draw: Callable[[int], tuple[object, object]]) -> None:
        self._draw = draw

    def __getitem__(self, step: int) -> tuple[object, object]:
        return self._draw(step)


def _use_one_thread(_worker: int) -> None:
    cv2.setNumThreads(1)


def _read(checkpoint: Path, run: dict[str, Any]) -> dict[str, Any]:
    state: dict[str, Any] = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if changed := [key for key in run | state["run"] if run.get(key) != state["run"].get(key)]:
        raise InvalidInputError(
            "CHECKPOINT_MISMATCH",
            f"{checkpoint} was trained with another {' and '.join(changed)}. "
            "Delete it, or choose another --work folder.",
        )
    return state
