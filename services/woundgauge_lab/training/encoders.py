"""Finds an encoder by the name that a user would type."""

from difflib import get_close_matches

import segmentation_models_pytorch as smp
import timm

from woundgauge.errors import InvalidInputError


def find_encoder(name: str, pretrained: bool) -> tuple[str, bool | str | None]:
    """Its name and weights, as segmentation-models-pytorch wants them.

    "ResNet-34", "resnet34" and "tu-resnet34" are all timm's, and so give the same network.
    """
    model, dot, tag = name.lower().removeprefix("tu-").removeprefix("timm/").partition(".")
    for spelling in (model, model.replace("-", ""), model.replace("-", "_")):
        if timm.is_model(spelling):
            return f"tu-{spelling}{dot}{tag}", pretrained or None
    if name in (others := smp.encoders.get_encoder_names()):
        return name, "imagenet" if pretrained else None
    near = get_close_matches(model, [*timm.list_models(), *others], 1)
    hint = f" The nearest name is {near[0]}." if near else ""
    raise InvalidInputError("RECIPE_INVALID", f"There is no encoder {name}.{hint}")
