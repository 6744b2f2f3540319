"""Servers, certificates and load for these tests. All of it stays on 127.0.0.1."""

import base64
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import grpc
import httpx2
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from tritonclient.grpc import InferenceServerClient

from woundgauge import Client, WoundgaugeError
from woundgauge.api.contract import METHODS
from woundgauge.phantom import draw_phantom

ROOT = Path(__file__).parents[2]
WOUNDGAUGE = [sys.executable, "-m", "woundgauge"]


def wait_until(condition, seconds=30):
    """Gives the seconds that it took."""
    started = time.monotonic()
    while not condition():
        assert time.monotonic() - started < seconds, "it never came to pass"
        time.sleep(0.05)
    return time.monotonic() - started


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@cache
def small_photo(number=0):
    """Each number has a wound of another size."""
    return draw_phantom(size=(400, 300), wound_radius_mm=14 + 2 * number, seed=number).jpeg


def refusal(call, *arguments, **fields):
    with pytest.raises(WoundgaugeError) as caught:
        call(*arguments, **fields)
    return caught.value.code, caught.value.reason


def health(address, credentials=None):
    opened = (
        grpc.secure_channel(address, credentials) if credentials else grpc.insecure_channel(address)
    )
    with opened as channel:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), 20)
    return reply.ServingStatus.Name(reply.status)


def post_photo(page_url, photo, client=httpx2, **options):
    url = page_url.rstrip("/") + METHODS["Quantify"].path
    body = {"photo": base64.b64encode(photo).decode()}
    return client.post(url, json=body, **{"timeout": 60, **options})


def metric(url, name):
    lines = httpx2.get(url, trust_env=False).text.splitlines()
    return next((float(line.split()[-1]) for line in lines if line.startswith(f"{name} ")), 0)


def logged(server, event="call"):
    records = map(json.loads, server.log.read_text().splitlines())
    return [record for record in records if record["event"] == event]


class Triton:
    """A real one, from `woundgauge triton up` unless `launch` gives another command for a port."""

    def __init__(self, *options, launch=None, log=None):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        up = [*WOUNDGAUGE, "triton", "up", "--port", str(self.port), *map(str, options)]
        self._command, self._environment = launch(self.port) if launch else (up, None)
        self._log = log
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            self._command, env=self._environment, start_new_session=True, stderr=self._log
        )

    def wait(self):
        """Triton opens its port once its models are loaded. The first start installs it."""

        def listening():
            assert self.process.poll() is None, "Triton ended"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        wait_until(listening, 600)
        return self

    def statistics(self, model):
        with InferenceServerClient(self.address) as client:
            everything = client.get_inference_statistics().model_stats
        return next(each for each in everything if each.name.startswith(f"{model}-"))

    def kill(self):
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        for leftover in Path("/dev/shm").glob(f"woundgauge-triton-{self.port}-*"):
            leftover.unlink()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Load:
    """Callers that each send a photo of their own, and check that each answer is theirs."""

    MOST_CALLS = 500  # each

    def __init__(self, address, expected_areas):
        self.answered, self.refusals = [], []
        self._address, self._expected = address, expected_areas
        self._stop = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self._expected))
        self._callers = [self._pool.submit(self._call, n) for n in range(len(self._expected))]
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._pool.shutdown()
        for caller in self._callers:
            caller.result()

    def wait_for_answers(self, count):
        goal = len(self.answered) + count
        wait_until(lambda: len(self.answered) >= goal, 60)

    def _call(self, number):
        with Client(self._address) as client:
            for turn in range(self.MOST_CALLS):
                identifier = f"{number}-{turn}"
                try:
                    reply = client.quantify(small_photo(number), request_id=identifier)
                except WoundgaugeError as error:
                    self.refusals.append((error.code, error.reason))
                    self._stop.wait(0.1)
                else:
                    assert reply.request_id == identifier
                    assert reply.wound.area_px == pytest.approx(self._expected[number], rel=1e-3)
                    self.answered.append(identifier)
                if self._stop.is_set():
                    return
