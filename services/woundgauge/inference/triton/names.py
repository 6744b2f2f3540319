"""What the gateway and the model repository agree on."""

from woundgauge.inference.bundle import Bundle

INPUT, OUTPUT = "pixels", "output"
MAX_BATCH = 8


def model_name(bundle: Bundle, model: str) -> str:
    """With the digest in the name, no request can be answered by another bundle's model."""
    return f"{model}-{bundle.digest[:16]}"


def input_sides(bundle: Bundle) -> dict[str, int]:
    """For each model that the gateway calls."""
    manifest = bundle.manifest
    networks = {"outline": manifest.outline, "surface": manifest.surface, "signs": manifest.signs}
    networks["dfu"] = manifest.dfu.first if manifest.dfu else None
    return {name: network.input_side for name, network in networks.items() if network}
