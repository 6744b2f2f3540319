"""The surfaces that the device knows, and where each lies."""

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
