"""What to train for a manufacturer's own surfaces."""

from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from woundgauge.surfaces import check_sign_names
from woundgauge_lab.training.recipe import NetworkRecipe
from woundgauge_verification.files import Strict, read_toml


class SignsNetwork(NetworkRecipe):
    view: Literal["frame"] = "frame"
    surfaces: tuple[str, ...]

    @model_validator(mode="after")
    def _surfaces_suit(self) -> Self:  # replaces the check of that name
        check_sign_names(self.surfaces)
        return self


class SignsRecipe(Strict):
    format_version: Literal[1] = 1
    signs: SignsNetwork

    @classmethod
    def load(cls, path: Path) -> "SignsRecipe":
        return read_toml(path, cls)
