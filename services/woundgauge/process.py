"""Runs `woundgauge serve` as a child process, for the demo, verification and benchmarks."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from woundgauge.errors import UnavailableError


@dataclass(frozen=True)
class RunningServer:
    address: str
    pid: int


@contextmanager
def running_server(*options: str) -> Iterator[RunningServer]:
    command = [sys.executable, "-m", "woundgauge", "serve", "--port", "0", *options]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            line = process.stdout.readline() if process.stdout else ""
            if not line:
                log.seek(0)
                raise UnavailableError("SERVER_FAILED", f"The server did not start. {log.read()}")
            yield RunningServer(line.split()[-1], process.pid)
        finally:
            process.terminate()
