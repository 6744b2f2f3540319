"""The one interface behind which models run."""

from contextvars import ContextVar
from typing import Protocol, runtime_checkable

import numpy as np

from woundgauge.arrays import Floats, Pixels

# When the caller of the running request stops waiting, by `time.monotonic`.
DEADLINE: ContextVar[float | None] = ContextVar("deadline", default=None)


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    def run(self, model: str, pixels: Pixels) -> Floats:
        """The output of the bundle's `model` for a batch of pictures. Safe from any thread."""
        ...


@runtime_checkable
class RemoteBackend(Backend, Protocol):
    """One that can go away and come back."""

    def ready_replicas(self) -> int: ...

    def close(self) -> None: ...


def blank_picture(side: int) -> Pixels:
    """A batch of one, for the inference that shows a model to be ready."""
    return np.zeros((1, side, side, 3), np.uint8)
