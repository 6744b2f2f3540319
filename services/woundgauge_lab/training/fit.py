"""The training loop: seeded, checkpointed and resumable."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import structlog
import torch
from torch import Tensor, nn

from woundgauge.errors import InvalidInputError
from woundgauge_lab.training.recipe import Schedule

_CHECKPOINT_EVERY = 200
_log = structlog.get_logger()


def fit(
    network: nn.Module,
    encoder: nn.Module,
    recipe: Schedule,
    draw: Callable[[int], tuple[object, object]],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    checkpoint: Path,
    data_digest: str,
) -> nn.Module:
    """Train from `checkpoint` if it exists. Returns the running average of the weights."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = copy.deepcopy(network).eval()
    pretrained = set(encoder.parameters())
    groups = [
        [p for p in network.parameters() if (p in pretrained) == is_] for is_ in (True, False)
    ]
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups], weight_decay=recipe.weight_decay, fused=True
    )
    parts: dict[str, Any] = {"network": network, "average": average, "optimiser": optimiser}
    # A trained network can be exported at any side.
    run = {"recipe": recipe.model_dump(exclude={"export_side"}), "data": data_digest}
    start = _restore(checkpoint, run, parts) if checkpoint.exists() else 0
    # Without hardware for it, bfloat16 is slower than float32.
    reduced = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    losses = []
    for step in range(start, recipe.steps):
        for group, share in zip(
            optimiser.param_groups, (recipe.encoder_rate_share, 1), strict=True
        ):
            group["lr"] = recipe.learning_rate * share * _schedule(step / recipe.steps)
        inputs, targets = (torch.as_tensor(array, device=device) for array in draw(step))
        with torch.autocast(device.type, torch.bfloat16, enabled=reduced):
            outputs = network(inputs)
        loss = loss_of(outputs.float(), targets)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        _blend(average, network, max(0.004, 9 / (step + 10)))
        losses.append(loss.item())
        if (step + 1) % _CHECKPOINT_EVERY == 0 or step + 1 == recipe.steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            unfinished = checkpoint.with_suffix(".part")
            torch.save({**state, "step": step + 1, "run": run}, unfinished)
            unfinished.replace(checkpoint)
            _log.info(
                "trained", network=checkpoint.stem, step=step + 1, loss=sum(losses) / len(losses)
            )
            losses.clear()
    return average.cpu()


def _schedule(progress: float) -> float:
    """Warm up, hold, then fall in a line."""
    return min((progress + 1e-3) / 0.02, 1.0, (1 - progress) / 0.6)


@torch.no_grad()
def _blend(average: nn.Module, network: nn.Module, weight: float) -> None:
    for old, new in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
        if old.is_floating_point():
            old.lerp_(new, weight)


def _restore(checkpoint: Path, run: dict[str, Any], parts: dict[str, Any]) -> int:
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if changed := [key for key in run if run[key] != state["run"][key]]:
        raise InvalidInputError(
            "CHECKPOINT_MISMATCH",
            f"{checkpoint} was trained with another {' and '.join(changed)}. "
            "Delete it, or choose another --work folder.",
        )
    for name, part in parts.items():
        part.load_state_dict(state[name])
    return int(state["step"])
