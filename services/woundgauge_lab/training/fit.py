"""The training loop: seeded, checkpointed and resumable."""

import copy
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import structlog
import torch
from torch import Tensor, nn
from torch.nn import functional

from woundgauge.errors import InvalidInputError
from woundgauge_lab.training.batches import Batches
from woundgauge_lab.training.examples import PRESENT, UNKNOWN, Example
from woundgauge_lab.training.network import Segmenter
from woundgauge_lab.training.recipe import NetworkRecipe

_CHECKPOINT_EVERY = 200
_log = structlog.get_logger()


def fit_segmenter(recipe: NetworkRecipe, examples: Sequence[Example], checkpoint: Path) -> nn.Module:
    torch.manual_seed(recipe.seed)
    network = Segmenter(recipe, pretrained=recipe.pretrained and not checkpoint.exists())
    batches = Batches(examples, recipe)
    return fit(network, network.unet.encoder, recipe, batches.draw, masked_loss, checkpoint)


def masked_loss(logits: Tensor, codes: Tensor) -> Tensor:
    """Cross-entropy plus Dice, over the pixels whose label is known."""
    logits = functional.interpolate(logits.contiguous(), codes.shape[2:], mode="bilinear")
    known, truth = (codes != UNKNOWN).float(), (codes == PRESENT).float()
    entropy = functional.binary_cross_entropy_with_logits(logits, truth, known, reduction="sum")
    found = logits.sigmoid() * known
    overlap, size = (found * truth).sum((2, 3)), truth.sum((2, 3))
    total = found.sum((2, 3)) + size
    # Dice by photo makes small wounds count; pooled Dice also punishes false alarms.
    by_photo = (1 - (2 * overlap + 1) / (total + 1))[size > 0]
    pooled = (1 - (2 * overlap.sum(0) + 1) / (total.sum(0) + 1))[size.sum(0) > 0]
    dice = sum(part.sum() / max(1, len(part)) for part in (by_photo, pooled)) / 2
    return entropy / known.sum().clamp(min=1) + dice


def fit(
    network: nn.Module,
    encoder: nn.Module,
    recipe: NetworkRecipe,
    draw: Callable[[int], tuple[object, object]],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    checkpoint: Path,
) -> nn.Module:
    """Train from `checkpoint` if it exists. Returns the running average of the weights."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = copy.deepcopy(network).eval()
    pretrained = set(encoder.parameters())
    groups = [[p for p in network.parameters() if (p in pretrained) == is_] for is_ in (True, False)]
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups], weight_decay=recipe.weight_decay, fused=True
    )
    parts = {"network": network, "average": average, "optimiser": optimiser}
    start = _restore(checkpoint, recipe, parts) if checkpoint.exists() else 0
    # Without hardware for it, bfloat16 is slower than float32.
    reduced = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    losses = []
    for step in range(start, recipe.steps):
        for group, share in zip(optimiser.param_groups, (recipe.encoder_rate_share, 1), strict=True):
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
            torch.save({**state, "step": step + 1, "recipe": recipe.model_dump()}, unfinished)
            unfinished.replace(checkpoint)
            _log.info("trained", network=checkpoint.stem, step=step + 1, loss=sum(losses) / len(losses))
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


def _restore(checkpoint: Path, recipe: NetworkRecipe, parts: dict[str, Any]) -> int:
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    for name, part in parts.items():
        part.load_state_dict(state[name])
    return int(state["step"])
