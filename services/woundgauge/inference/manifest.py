"""What a bundle says about itself."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from woundgauge.surfaces import check_sign_names

Probability = Annotated[float, Field(gt=0, lt=1)]


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ModelFile(_Record):
    file: str = Field(pattern=r"^\w[\w.-]*$")
    sha256: str


class Network(ModelFile):
    """An ONNX graph from `pixels` (batch x side x side x RGB bytes) to one float tensor.

    A segmentation network gives batch x surface x rows x columns logits, on any coarser grid.
    """

    input_side: int
    surfaces: tuple[str, ...] = ()


class Dfu(_Record):
    """Two CNNs of one input side, whose joined outputs (batch x features) feed a booster."""

    first: Network
    second: Network
    booster: ModelFile  # XGBoost's JSON
    # The calibrated logit is a straight line in the booster's. These three are chosen on `tune`.
    calibration_slope: float = Field(1, gt=0, allow_inf_nan=False)
    calibration_offset: float = Field(0, allow_inf_nan=False)
    threshold: Probability = 0.5  # the calibrated probability from which the finding is an ulcer


class Decisions(_Record):
    """How scores become findings. Chosen on `tune`."""

    # The outline network's score at which a place is worth a closer look.
    candidate: Probability = 0.2
    # The surface network's part in the wound's edge; the outline network has the rest.
    crop_weight: float = Field(0.5, ge=0, le=1)
    # The score that a wound must reach somewhere.
    wound_peak: Probability = 0.5
    # The score at the edge of each surface.
    thresholds: dict[str, Probability] = {}
    # The score that each other surface must reach somewhere, so that a faint trace is no finding.
    peaks: dict[str, Probability] = {}

    def threshold(self, surface: str) -> float:
        return self.thresholds.get(surface, 0.5)


class TrainingData(_Record):
    dataset: str
    title: str
    licence: str
    citation: str
    labelled_by: str
    train_groups: tuple[str, ...] = ()
    tune_groups: tuple[str, ...] = ()
    train_photo_digests: tuple[str, ...] = ()
    tune_photo_digests: tuple[str, ...] = ()


class Manifest(_Record):
    format_version: Literal[1] = 1
    outline: Network
    surface: Network | None = None
    signs: Network | None = None  # a manufacturer's own surfaces, over the whole frame
    dfu: Dfu | None = None
    decisions: Decisions = Decisions()
    # 95% of repeat photos of a wound give an area within this share of their typical one.
    area_repeatability: float = Field(ge=0)
    # The same for one wound, as a multiple of 1 less its confidence.
    area_error_per_doubt: float = Field(0, ge=0)
    recipe: dict[str, Any]
    training_data: tuple[TrainingData, ...]

    @model_validator(mode="after")
    def _signs_are_well_named(self) -> Self:
        if self.signs:
            check_sign_names(self.sign_names)
            if twice := set(self.sign_names) & set(self.surfaces):
                raise ValueError(f"two networks find {min(twice)}")
        return self

    @property
    def networks(self) -> dict[str, Network]:
        named = {"outline": self.outline, "surface": self.surface, "signs": self.signs}
        if self.dfu:
            named |= {"dfu_first": self.dfu.first, "dfu_second": self.dfu.second}
        return {name: network for name, network in named.items() if network}

    @property
    def files(self) -> list[ModelFile]:
        return [*self.networks.values(), *([self.dfu.booster] if self.dfu else [])]

    @property
    def surfaces(self) -> tuple[str, ...]:
        """The wound, and what lies in and around it."""
        return (self.surface or self.outline).surfaces

    @property
    def sign_names(self) -> tuple[str, ...]:
        return self.signs.surfaces if self.signs else ()


class Verified(_Record):
    """Kept apart from the manifest, so that recording a verdict does not change the digest."""

    format_version: Literal[1] = 1
    bundle_digest: str
    verified: tuple[str, ...]
