"""The surfaces that the device knows, and where each lies. Any other is a sign."""

import re
from collections.abc import Sequence

WOUND = "wound"  # the open bed
BED_TISSUES = ("granulation", "slough", "necrosis", "bone")
PERIWOUND = ("epithelial", "maceration", "callus")
SURFACES = (WOUND, *BED_TISSUES, *PERIWOUND)

# For overlays: hues that wounds and skin do not have, so that no mark is mistaken for tissue.
COLOURS = {
    WOUND: (0, 230, 90),
    "granulation": (255, 0, 200),
    "slough": (255, 235, 0),
    "necrosis": (40, 70, 255),
    "bone": (255, 255, 255),
    "epithelial": (170, 110, 255),
    "maceration": (0, 225, 255),
    "callus": (255, 140, 0),
}
# A bundle's signs take these in turn.
SIGN_COLOURS = (
    (0, 175, 175),
    (190, 255, 0),
    (120, 170, 255),
    (255, 190, 235),
    (170, 255, 215),
    (160, 160, 0),
)
# These name other findings, a line of the overlay's legend, or a row of the table.
_TAKEN = (*SURFACES, "ulcer", "marker", "undetermined")


def check_sign_names(names: Sequence[str]) -> None:
    """A name becomes part of a mask's file name, a FHIR code and a step of a protocol."""
    if not names or len(set(names)) < len(names):
        raise ValueError("name at least one sign, and each once")
    for name in names:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
            raise ValueError(
                f"write the name {name!r} as a letter from a to z, then up to 39 of a to z, "
                "digits and _, as in hair_loss"
            )
        if name in _TAKEN:
            raise ValueError(f"the device uses the name {name} itself; give the sign another")
