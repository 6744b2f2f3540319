"""Runs `woundgauge serve` as a child process, for the demo, verification and benchmarks."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from woundgauge.errors import UnavailableError

# A deployment's variables must not expose or lock a server that only its parent calls.
_INHERITED = ("WOUNDGAUGE_BUNDLE", "WOUNDGAUGE_THREADS")


@dataclass(frozen=True)
class RunningServer:
    address: str
    process: subprocess.Popen[str]
    log: Path
    page_url: str | None
    metrics_url: str | None

    @property
    def pid(self) -> int:
        return self.process.pid


@contextmanager
def running_server(*options: str) -> Iterator[RunningServer]:
    command = [sys.executable, "-m", "woundgauge", "serve", "--port", "0", *options]
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _INHERITED or not name.startswith("WOUNDGAUGE_")
    }
    with (
        tempfile.NamedTemporaryFile("a") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=environment
        ) as process,
    ):
        try:
            places = {}
            for name, option in (
                ("Listening", "--port"),
                ("Page", "--web"),
                ("Metrics", "--metrics"),
            ):
                if option in command:
                    if not (line := process.stdout.readline() if process.stdout else ""):
                        said = Path(log.name).read_text("utf-8")
                        raise UnavailableError("SERVER_FAILED", f"The server did not start. {said}")
                    places[name] = line.split()[-1]
            yield RunningServer(
                places["Listening"],
                process,
                Path(log.name),
                places.get("Page"),
                places.get("Metrics"),
            )
        finally:
            process.terminate()
