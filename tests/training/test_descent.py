import pytest
import torch
from torch import nn

from woundgauge_lab.training.examples import ABSENT, PRESENT
from woundgauge_lab.training.losses import masked_loss
from woundgauge_lab.training.optimiser import Optimiser
from woundgauge_lab.training.precision import depthwise_in_float32
from woundgauge_lab.training.recipe import NetworkRecipe, Schedule


def small_network():
    torch.manual_seed(0)
    encoder = nn.Sequential(nn.Conv2d(16, 16, 3), nn.Conv2d(16, 16, 5, 2, groups=16))
    network = nn.Sequential(encoder, nn.Conv2d(16, 32, 1), nn.Conv2d(32, 1, 1))
    return network.to(memory_format=torch.channels_last), encoder, torch.randn(4, 16, 12, 12)


@pytest.mark.parametrize("kind", ["adamw", "muon"])
@pytest.mark.parametrize("frozen", [False, True])
def test_every_weight_learns_but_a_frozen_encoders(kind, frozen):
    network, encoder, maps = small_network()
    recipe = Schedule(encoder="", steps=20, optimiser=kind, weight_decay=0)
    optimiser, before = Optimiser(network, encoder, recipe), network(maps).square().mean()
    first = {each: each.clone() for each in network.parameters()}
    encoder.requires_grad_(not frozen)
    for step in range(recipe.steps):
        optimiser.descend(network(maps).square().mean(), step)
    unmoved = {each for each in first if torch.equal(each, first[each])}
    assert unmoved == (set(encoder.parameters()) if frozen else set())
    assert network(maps).square().mean() < 0.7 * before


def test_a_depthwise_layer_is_exact_only_while_asked():
    _, (_, depthwise), maps = small_network()
    exact = depthwise(maps)
    with torch.autocast("cpu", torch.bfloat16):
        with depthwise_in_float32(depthwise):
            assert torch.equal(depthwise(maps), exact)
        assert depthwise(maps).dtype == torch.bfloat16


def test_the_loss_on_fewer_pixels_does_not_shift_the_edge():
    surfaces = ("wound", "slough")
    recipe = NetworkRecipe(
        view="crop", encoder="", steps=1, input_side=96, train_side=96, surfaces=surfaces
    )
    codes = torch.full((1, 2, 96, 96), ABSENT, dtype=torch.uint8)
    codes[..., 20:76, 20:76] = PRESENT
    logits = torch.zeros(1, 2, 24, 24, requires_grad=True)
    masked_loss(logits, codes, recipe).backward()
    assert torch.allclose(logits.grad, logits.grad.flip(2, 3), atol=1e-7)
    assert logits.grad[0, 0, 12, 12] < 0 < logits.grad[0, 0, 0, 0]


@pytest.mark.parametrize("inputs, outputs", [(16, 48), (48, 16)])
def test_muon_moves_a_filter_bank_as_pytorchs_moves_a_matrix(inputs, outputs):
    torch.manual_seed(0)
    layer, target = nn.Conv2d(inputs, outputs, 1, bias=False), torch.randn(outputs, inputs)
    first = layer.weight.detach().flatten(1).clone()
    matrix = first.clone().requires_grad_()
    recipe = Schedule(encoder="", steps=100, optimiser="muon", learning_rate=0.05)
    ours = Optimiser(layer, nn.Identity(), recipe)
    theirs = torch.optim.Muon([matrix], 0.05, 0.05, adjust_lr_fn="match_rms_adamw")
    for step in range(10, 15):  # while the rate holds
        ours.descend((layer.weight.flatten(1) - target).square().mean(), step)
        theirs.zero_grad()
        (matrix - target).square().mean().backward()
        theirs.step()
    assert (layer.weight.flatten(1) - matrix).norm() < 0.05 * (matrix - first).norm()
