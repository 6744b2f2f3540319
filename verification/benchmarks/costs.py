"""The time and the peak memory of a call or a command. Memory is read from Linux's /proc."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from woundgauge import Client
from woundgauge.process import RunningServer, running_server

_CALLS = 5


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def of_call(call: Callable[[Client, RunningServer], object]) -> Cost:
    """The median after one call to warm up, on a server of its own so that the peak is its own."""
    times = []
    with running_server("--web", "0") as server, Client(server.address) as client:
        for _ in range(1 + _CALLS):
            started = time.perf_counter()
            call(client, server)
            times.append(time.perf_counter() - started)
        return Cost(median(times[1:]), _peak_megabytes(server.pid))


def of_command(*arguments: object, statuses: tuple[int, ...] = (0,)) -> Cost:
    """From its start to its end. Its memory includes that of the processes that it starts."""
    command = [sys.executable, "-m", "woundgauge", *map(str, arguments)]
    peaks: dict[int, float] = {}
    started = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error, OSError, IndexError):  # one has just ended
                peaks |= {p.pid: _peak_megabytes(p.pid) for p in (process, *process.children())}
            time.sleep(min(0.2, (time.perf_counter() - started) / 50))
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, sum(peaks.values()))


def _peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text("utf-8")
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024 / 1e6
