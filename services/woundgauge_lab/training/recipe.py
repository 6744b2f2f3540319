"""What to train and for how long. The bundle's manifest records it."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from woundgauge.surfaces import SURFACES, WOUND
from woundgauge_verification.files import read_toml

SHIPPED_RECIPE = Path(__file__).with_name("recipe.toml")


class Schedule(BaseModel):
    """What the training loop needs to know of any network."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    encoder: str
    pretrained: bool = True
    steps: PositiveInt
    frozen_steps: int = Field(0, ge=0)  # the first steps, in which the encoder does not learn
    batch: int = Field(16, ge=2)
    optimiser: Literal["adamw", "muon"] = "adamw"
    learning_rate: PositiveFloat = 2e-3
    encoder_rate_share: PositiveFloat = 0.4
    weight_decay: float = Field(0.05, ge=0)
    seed: int = Field(0, ge=0)


class NetworkRecipe(Schedule):
    """One segmentation network."""

    # "frame" trains on parts of whole photos; "crop" on one wound with a margin.
    view: Literal["frame", "crop", "both"]
    architecture: Literal["slim", "vit", "unet", "deeplabv3", "pspnet", "fpn", "maskrcnn"] = "slim"
    decoder_channels: tuple[PositiveInt, ...] = Field((96, 64, 32), min_length=2, max_length=4)
    surfaces: tuple[str, ...] = (WOUND,)
    loss: Literal["mixed", "dice"] = "mixed"
    augmentation: Literal["full", "papers"] = Field("full", exclude_if=lambda v: v == "full")
    train_side: PositiveInt = Field(224, multiple_of=32)
    input_side: PositiveInt = Field(multiple_of=32)
    export_side: PositiveInt | None = Field(None, multiple_of=32)
    # How much more often a dataset's photos are drawn than their number would give.
    emphasis: dict[str, PositiveFloat] = Field(default_factory=dict)
    healthy_share: float = Field(0.04, ge=0, lt=1)
    model_labelled: bool = False  # whether to learn from labels that a model made
    feature_weight: float = Field(0, ge=0)  # of matching the teacher's features

    @model_validator(mode="after")
    def _surfaces_suit(self) -> Self:
        if signs := [name for name in self.surfaces if name not in SURFACES]:
            raise ValueError(
                f"{signs[0]!r} is none of {', '.join(SURFACES)}. "
                "A surface of your own goes under [signs], for `train --signs`"
            )
        if self.surfaces[:1] != (WOUND,) or len(set(self.surfaces)) < len(self.surfaces):
            raise ValueError(f'surfaces must start with "{WOUND}" and name each once')
        return self

    @model_validator(mode="after")
    def _mask_rcnn_suits(self) -> Self:
        if self.architecture == "maskrcnn" and (len(self.surfaces) > 1 or self.loss != "mixed"):
            raise ValueError("maskrcnn finds one surface, and has a loss of its own")
        return self


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format_version: Literal[1] = 1
    teacher: NetworkRecipe | None = None  # trained first; the others learn from it too
    outline: NetworkRecipe
    surface: NetworkRecipe | None = None

    @property
    def stages(self) -> dict[str, NetworkRecipe]:
        """The networks that go into the bundle."""
        return {"outline": self.outline} | ({"surface": self.surface} if self.surface else {})

    @property
    def pupils(self) -> dict[str, NetworkRecipe]:
        """The stages whose view the teacher has learnt."""
        taught = self.teacher.view if self.teacher else None
        return {name: each for name, each in self.stages.items() if taught in (each.view, "both")}

    @model_validator(mode="before")
    @classmethod
    def _has_no_signs(cls, fields: object) -> object:
        if isinstance(fields, dict) and "signs" in fields:
            raise ValueError("[signs] stands in a recipe of its own, for `train --signs`")
        return fields

    @model_validator(mode="after")
    def _teacher_knows_every_surface(self) -> Self:
        taught = {name for stage in self.pupils.values() for name in stage.surfaces}
        if self.teacher and (unknown := taught - set(self.teacher.surfaces)):
            raise ValueError(f"teacher.surfaces lacks {min(unknown)}")
        if self.teacher and not self.pupils:
            raise ValueError('teacher.view must be "both", or that of outline or surface')
        if any(each.architecture == "maskrcnn" for each in self.pupils.values()):
            raise ValueError("maskrcnn cannot learn from a teacher")
        return self

    @classmethod
    def load(cls, path: Path) -> "Recipe":
        return read_toml(path, cls)
