"""The one interface behind which models run."""

from typing import Protocol

from woundgauge.arrays import Floats, Pixels


class Backend(Protocol):
    name: str

    def run(self, model: str, pixels: Pixels) -> Floats:
        """The output of the bundle's `model` for a batch of pictures. Safe from any thread."""
        ...
