"""What to train and for how long. The bundle's manifest records it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from woundgauge.surfaces import WOUND


class NetworkRecipe(BaseModel):
    """One segmentation network."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # "frame" trains on parts of whole photos; "crop" on one wound with a margin.
    view: Literal["frame", "crop"]
    encoder: str
    pretrained: bool = True
    decoder_channels: tuple[PositiveInt, ...] = Field((96, 64, 32), min_length=3, max_length=5)
    surfaces: tuple[str, ...] = (WOUND,)
    train_side: PositiveInt = Field(224, multiple_of=32)
    input_side: PositiveInt = Field(multiple_of=32)
    steps: PositiveInt
    batch: PositiveInt = 16
    learning_rate: PositiveFloat = 2e-3
    encoder_rate_share: PositiveFloat = 0.4
    weight_decay: float = 0.05
    healthy_share: float = Field(0.04, ge=0, lt=1)
    seed: int = 0


OUTLINE = NetworkRecipe(
    view="frame", encoder="tu-mobilenetv4_conv_small.e2400_r224_in1k", input_side=416, steps=10000
)
EDGE = NetworkRecipe(
    view="crop", encoder="tu-mobilenetv3_large_100.ra_in1k", train_side=192, input_side=192, steps=3600
)
