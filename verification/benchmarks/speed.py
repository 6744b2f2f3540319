"""Times a whole assessment through gRPC against the papers' baseline, in one run.

Usage: speed.py DATA, where DATA holds the `fuseg` dataset.
"""

import io
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from PIL import Image

from woundgauge import Client
from woundgauge.process import running_server
from woundgauge_verification.datasets import Dataset

Call = Callable[[bytes], object]
_PHOTOS = 30


def phone_photo(source: Path, long_side: int = 4000, kind: str = "JPEG") -> bytes:
    """A dataset's photo without its black padding, enlarged to 4:3 with sensor-like noise."""
    picture = Image.open(source).convert("RGB")
    picture = picture.crop(picture.convert("L").point(lambda level: 255 * (level > 24)).getbbox())
    size = (long_side, long_side * 3 // 4)[:: 1 if picture.width > picture.height else -1]
    pixels = np.asarray(picture.resize((size[0], size[1]), Image.Resampling.BICUBIC))
    noise = 3.9 * np.random.default_rng(0).standard_normal((*pixels.shape[:2], 1), np.float32)
    options = {"HEIF": {"quality": 45, "enc_params": {"preset": "ultrafast"}}}.get(kind, {})
    file = io.BytesIO()
    noisy = Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))
    noisy.save(file, kind, **{"quality": 90, "compress_level": 1, **options})
    return file.getvalue()


def tune_photos(data: Path, count: int) -> list[Path]:
    cases = Dataset.load(data / "fuseg").cases
    return [case.image for case in cases if case.split == "tune" and case.image][:count]


def milliseconds(call: Call, photo: bytes) -> float:
    started = time.perf_counter()
    call(photo)
    return 1000 * (time.perf_counter() - started)


def photos_a_second(call: Call, photos: Sequence[bytes]) -> float:
    """The best of one, two and four callers at once."""
    rates = []
    for callers in (1, 2, 4):
        with ThreadPoolExecutor(callers) as pool:
            started = time.perf_counter()
            list(pool.map(call, photos))
            rates.append(len(photos) / (time.perf_counter() - started))
    return max(rates)


def medians(calls: dict[str, Call], photos: Sequence[bytes]) -> dict[str, float]:
    """Taking turns, so that a noisy machine slows all alike."""
    times = [[milliseconds(call, photo) for call in calls.values()] for photo in photos]
    return dict(zip(calls, np.median(times, axis=0).tolist(), strict=True))


def main(data: Path) -> None:
    import baselines  # with PyTorch, which the other benchmarks need not load

    photos = [phone_photo(path) for path in tune_photos(data, _PHOTOS)]
    print(f"{len(photos)} JPEGs of 12 megapixels, median {median(map(len, photos)) / 1e6:.1f} MB")
    graph = baselines.unet()
    papers, tuned = baselines.plain(graph), baselines.tuned(graph)
    tried = medians(tuned, photos[:7])
    print("With scaled decoding:", ", ".join(f"{name} {ms:.0f} ms" for name, ms in tried.items()))
    rivals = {"Baseline": papers}
    for whole_numbers in (False, True):
        best = min(
            (name for name in tried if ("INT8" in name) == whole_numbers), key=tried.__getitem__
        )
        rivals[f"Baseline with scaled decoding and {best}"] = tuned[best]
    started = time.perf_counter()
    with running_server() as server, Client(server.address) as client:
        client.describe()
        print(f"Ready after {time.perf_counter() - started:.2f} s")
        times = medians({**rivals, "woundgauge": client.quantify}, photos * 2)
        print("| Against | Theirs | woundgauge | Ratio |\n|---|---|---|---|")
        for name in rivals:
            theirs, ours = times[name], times["woundgauge"]
            print(f"| {name} | {theirs:.0f} ms | {ours:.1f} ms | {theirs / ours:.2f} |")
        theirs, ours = (photos_a_second(call, photos) for call in (papers, client.quantify))
        print(f"| Baseline, photos a second | {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |")
        print(f"Server's memory {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
