"""Times ulcer detection through gRPC, against two ResNet-50s and a quantification, in one run.

Usage: dfu.py DATA [PHOTOS], where DATA holds the `dfu-patches` and `fuseg` datasets.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
from speed import Call, milliseconds, phone_photo, tune_photos

from woundgauge import Client
from woundgauge.geometry.raster import Raster
from woundgauge.inference.embedded import open_session
from woundgauge.photo import decode_photo
from woundgauge.process import running_server
from woundgauge.quantification.views import frame_view
from woundgauge_lab.training.dfu.cnn import Cnn
from woundgauge_lab.training.export import export_network
from woundgauge_verification.datasets import Dataset

_PHOTOS = 30


def two_resnets(side: int) -> Call:
    """Decoding and the two networks, in this process: no booster, no quality gate, no gRPC."""
    with tempfile.TemporaryDirectory() as folder:
        network = Cnn("resnet50", pretrained=False)  # weights do not change its time
        export_network(network, np.zeros((1, side, side, 3), np.uint8), path := Path(folder, "r"))
        sessions = [open_session(path.read_bytes()) for _ in range(2)]

    def call(file: bytes) -> object:
        photo = decode_photo(file)
        pixels = Raster.of(photo).resampled(frame_view(photo.size, side)).values[None]
        return [session.run(None, {"pixels": pixels}) for session in sessions]

    return call


def compare(title: str, ours: Call, theirs: Call, photos: list[bytes]) -> None:
    """Taking turns, so that a noisy machine slows both alike."""
    times = [[milliseconds(call, photo) for call in (ours, theirs)] for photo in photos * 2]
    mine, other = np.median(times, axis=0)
    print(f"{title}: {mine:.1f} ms against {other:.1f} ms, {mine / other:.2f} times")


def main(data: Path, count: int) -> None:
    cases = Dataset.load(data / "dfu-patches").cases
    patches = [c.image.read_bytes() for c in cases if c.split == "tune" and c.image][:count]
    feet = tune_photos(data, count)
    with running_server() as server, Client(server.address) as client:
        print(f"First call, which loads it: {milliseconds(client.classify, patches[0]):.0f} ms")
        for side in (224, 128):  # ResNet-50's own input, and the classifier's
            title = f"A patch, against two ResNet-50s at {side} px"
            compare(title, client.classify, two_resnets(side), patches)
        for size, photos in (
            ("512 px", [path.read_bytes() for path in feet]),
            ("12 MP", [*map(phone_photo, feet)]),
        ):
            title = f"A whole photo of {size}, against a quantification"
            compare(title, client.classify, client.quantify, photos)
        print(f"Server's memory {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else _PHOTOS)
