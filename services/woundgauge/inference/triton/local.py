"""Runs the installed Triton on loopback."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from woundgauge.inference.bundle import Bundle, sha256
from woundgauge.inference.triton.install import Triton, cache_folder, installed_triton
from woundgauge.inference.triton.repository import write_repository


def become_triton(bundle: Bundle, port: int, metrics: int | None, threads: int | None) -> NoReturn:
    """Triton replaces this process, so that signals reach it and nothing is left behind."""
    triton = installed_triton()
    command = triton_command(triton, _cached_repository(bundle), port, metrics)
    os.execve(command[0], command, triton.environment | {"WOUNDGAUGE_THREADS": str(threads or "")})


def triton_command(
    triton: Triton, repository: Path, port: int, metrics: int | None = None
) -> list[str]:
    watched = [f"--metrics-port={metrics}", "--metrics-address=127.0.0.1"]
    return [
        str(triton.program),
        f"--model-repository={repository}",
        f"--backend-directory={triton.backends}",
        f"--backend-config=python,shm-region-prefix-name=woundgauge-triton-{port}-",
        "--disable-auto-complete-config",
        "--grpc-address=127.0.0.1",
        f"--grpc-port={port}",
        "--allow-http=false",
        "--allow-gpu-metrics=false",
        *(watched if metrics else ["--allow-metrics=false"]),
    ]


def _cached_repository(bundle: Bundle) -> Path:
    """Named by all that it is made from, and put in place whole, since replicas share it."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    folder = cache_folder() / f"models-{sha256(bundle.digest.encode() + sources)[:12]}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            write_repository(bundle, "cpu", Path(scratch, "models"))
            with suppress(OSError):  # another replica was first
                Path(scratch, "models").rename(folder)
    return folder
