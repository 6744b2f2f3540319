"""Wound assessment from a phone photo."""

from typing import TYPE_CHECKING, Any

from woundgauge.errors import WoundgaugeError

if TYPE_CHECKING:
    from woundgauge.client import Client

__version__ = "0.1.0"
__all__ = ["Client", "WoundgaugeError", "__version__"]


def __getattr__(name: str) -> Any:
    """gRPC is imported only by programs that use the client."""
    if name == "Client":
        from woundgauge.client import Client

        return Client
    raise AttributeError(name)
