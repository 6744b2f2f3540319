"""A device in the client's own process."""

from pathlib import Path
from typing import Any

from woundgauge.api.device import Device
from woundgauge.api.methods import HANDLERS
from woundgauge.settings import load_settings


class Local:
    def __init__(self, bundle: Path | None) -> None:
        self._device = Device.load(load_settings(bundle=bundle))

    def call(self, name: str, request: Any, photo: bytes = b"") -> Any:
        if photo:
            request.photo = photo
        return HANDLERS[name](self._device, request)

    def close(self) -> None:
        self._device.close()
