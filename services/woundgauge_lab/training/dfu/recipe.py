"""How to train the ulcer classifier. The bundle's manifest records it."""

from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt

from woundgauge_lab.training.recipe import Schedule
from woundgauge_verification.files import Strict, read_toml

SHIPPED_DFU_RECIPE = Path(__file__).with_name("recipe.toml")


class BoosterRecipe(Strict):
    # The share of `train` groups that the CNNs never see, and the booster alone learns from.
    held_back: float = Field(0.15, gt=0, lt=1)
    windows: int = Field(6000, ge=32)
    trees: PositiveInt = 200
    depth: int = Field(3, ge=1, le=12)


class Comparison(Strict):
    backbones: tuple[str, ...] = (
        "mobilenetv4_conv_small.e2400_r224_in1k",
        "mobilenetv3_large_100.ra_in1k",
        "efficientnet_b0.ra_in1k",
        "resnet18.a1_in1k",
    )
    steps: PositiveInt = 70


class DfuRecipe(Strict):
    model_config = ConfigDict(allow_inf_nan=False)

    format_version: Literal[1] = 1
    input_side: PositiveInt = Field(multiple_of=32)
    recall: float = Field(0.99, gt=0.5, le=1)  # on `tune` and retakes of it, at the threshold
    # How much more often a dataset's photos are drawn than those of a dataset not named here.
    emphasis: dict[str, PositiveFloat] = Field(default_factory=dict)
    first: Schedule | None = None  # without one, the CNN of --start-from is kept as it is
    second: Schedule | None = None
    booster: BoosterRecipe = BoosterRecipe()
    comparison: Comparison = Comparison()

    @property
    def cnns(self) -> dict[str, Schedule | None]:
        return {"first": self.first, "second": self.second}

    @classmethod
    def load(cls, path: Path | None = None) -> "DfuRecipe":
        return read_toml(path or SHIPPED_DFU_RECIPE, cls)
