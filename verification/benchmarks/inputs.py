"""Times the quantification service and its command on small and large inputs.

Usage: inputs.py DATA, where DATA holds the `fuseg` dataset.
"""

import io
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from PIL import Image
from speed import milliseconds, phone_photo, tune_photos

from woundgauge import Client
from woundgauge.phantom import draw_phantom
from woundgauge.process import running_server


def twenty_wounds() -> bytes:
    one = draw_phantom(size=(1600, 1200)).jpeg
    tile = np.asarray(Image.open(io.BytesIO(one)).crop((200, 230, 1000, 980)))
    file = io.BytesIO()
    Image.fromarray(np.tile(tile, (4, 5, 1))).save(file, "JPEG", quality=90)
    return file.getvalue()


def command_seconds(*arguments: object) -> float:
    command = [sys.executable, "-m", "woundgauge", *map(str, arguments)]
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main(data: Path) -> None:
    source = tune_photos(data, 40)[-1]
    usual = phone_photo(source)
    inputs: dict[str, tuple[bytes, dict[str, Any]]] = {
        "JPEG, 12 MP": (usual, {}),
        "JPEG, 0.3 MP": (phone_photo(source, 640), {}),
        "JPEG, 48 MP": (phone_photo(source, 8000), {}),
        "HEIC, 12 MP": (phone_photo(source, kind="HEIF"), {}),
        "PNG, 12 MP": (phone_photo(source, kind="PNG"), {}),
        "20 wounds": (twenty_wounds(), {}),
        "with masks": (usual, {"include_masks": True}),
        "with an overlay": (usual, {"include_overlay": True}),
        "with score maps": (usual, {"include_probabilities": True}),
        "with a marker": (
            draw_phantom(20, size=(4000, 3000)).jpeg,
            {"scale": {"marker_side_mm": 20}},
        ),
    }
    with running_server() as server, Client(server.address) as client:
        times = {
            name: median(milliseconds(partial(client.quantify, **fields), photo) for _ in range(7))
            for name, (photo, fields) in inputs.items()
        }
    for name, taken in times.items():
        print(f"{name:18}{taken:6.0f} ms {taken / times['JPEG, 12 MP']:5.1f} times the first")
    with tempfile.TemporaryDirectory() as folder:
        (first := Path(folder, "0.jpg")).write_bytes(usual)
        print(f"assess, 1 photo: {command_seconds('assess', first):.2f} s")
        for number in range(1, 200):
            Path(folder, f"{number}.jpg").hardlink_to(first)
        print(f"assess, 200 photos: {command_seconds('assess', folder, '--json'):.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
