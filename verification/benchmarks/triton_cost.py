"""What a local Triton adds to a call, how it batches, and how soon service follows its return.

Usage: triton_cost.py DATA [PHOTOS], where DATA holds the `fuseg` dataset.
"""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from speed import milliseconds, phone_photo, tune_photos
from tritonclient.grpc import InferenceServerClient

from woundgauge import Client
from woundgauge.errors import UnavailableError
from woundgauge.process import running_server


@contextmanager
def running_triton(port: int) -> Iterator[None]:
    """Enters as soon as Triton listens."""
    command = [sys.executable, "-m", "woundgauge", "triton", "up", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_listening(port):
                if process.poll() is not None:
                    sys.exit("Triton ended; `woundgauge triton up` says why.")
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def seconds_to_first_answer(client: Client, photo: bytes) -> float:
    started = time.perf_counter()
    while time.perf_counter() < started + 60:
        with suppress(UnavailableError):
            client.quantify(photo)
            break
        time.sleep(0.02)
    return time.perf_counter() - started


def batches(address: str) -> dict[int, int]:
    with InferenceServerClient(address) as triton:
        models = triton.get_inference_statistics().model_stats
    outline = next(model for model in models if model.name.startswith("outline"))
    return {each.batch_size: each.compute_infer.count for each in outline.batch_stats}


def main(data: Path, count: int) -> None:
    photos = [phone_photo(path) for path in tune_photos(data, count)]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    address = f"127.0.0.1:{port}"
    with (
        running_server() as embedded,
        running_server("--triton", address) as gateway,
        Client(embedded.address) as here,
        Client(gateway.address) as there,
    ):
        with running_triton(port):
            seconds_to_first_answer(there, photos[0])
            # Taking turns, so that a noisy machine slows both alike.
            times = [[milliseconds(c.quantify, p) for c in (here, there)] for p in photos * 3]
            ours, theirs = np.median(times, axis=0)
            more = np.median(np.diff(times))
            print(f"Embedded {ours:.1f} ms, through Triton {theirs:.1f} ms: {more:.1f} ms more")
            alone = batches(address)
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(there.quantify, photos * 3))
            sizes = {size: runs - alone.get(size, 0) for size, runs in batches(address).items()}
            print(f"With 8 callers, the outline's runs by batch size: {sizes}")
        with running_triton(port):
            print(
                f"First answer {seconds_to_first_answer(there, photos[0]):.2f} s after its return"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 30)
