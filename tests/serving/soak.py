"""Overloads a server, then sends it many mixed calls, and watches its memory.

Usage: python -m serving.soak [CALLS], with tests/ on PYTHONPATH. Exits with 1 on a failure.
"""

import random
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median

import grpc
import httpx2
import numpy as np
import psutil

from pictures import encoded
from serving.support import Triton, health, logged, metric, post_photo, small_photo, wait_until
from woundgauge import Client, WoundgaugeError
from woundgauge.api.contract import METHODS
from woundgauge.phantom import draw_phantom
from woundgauge.process import running_server
from woundgauge.settings import Settings
from woundgauge.v1 import quantification_pb2 as pb

CAPACITY = Settings.model_fields["max_requests"].default
MOST_MEGABYTES, MOST_GROWTH_MEGABYTES = 1000, 15


@contextmanager
def memory_samples(pid):
    """In megabytes, every 50 ms."""
    samples, stop, process = [], threading.Event(), psutil.Process(pid)

    def watch():
        while not stop.wait(0.05):
            samples.append(process.memory_info().rss / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        stop.set()


def outcome(call):
    try:
        call()
    except WoundgaugeError as error:
        return error.reason
    return "OK"


def overload(rounds):
    """Ten times as many callers as places, each on a connection of its own, with 12 megapixels."""
    photo = draw_phantom(size=(4000, 3000)).jpeg
    request = pb.QuantifyRequest(photo=photo).SerializeToString()
    with running_server() as server, memory_samples(server.pid) as memory:

        def caller(_):
            with grpc.insecure_channel(
                server.address, [("grpc.use_local_subchannel_pool", 1)]
            ) as c:
                return [attempt(c.unary_unary(METHODS["Quantify"].path)) for _ in range(rounds)]

        def attempt(stub):
            started, code = time.monotonic(), "OK"
            try:
                stub(request, timeout=100)
            except grpc.RpcError as error:
                code = error.code().name
                if code != "RESOURCE_EXHAUSTED":
                    print(f"  {code}: {error.details()}")
            taken = time.monotonic() - started
            time.sleep(random.uniform(0.5, 1.5))
            return code, taken

        with ThreadPoolExecutor(10 * CAPACITY) as pool:
            results = [each for calls in pool.map(caller, range(10 * CAPACITY)) for each in calls]
        serving = health(server.address) == "SERVING"
    codes = Counter(code for code, _ in results)
    refused = median([taken for code, taken in results if code != "OK"] or [0])
    print(f"Overload, {10 * CAPACITY} callers, {len(photo) / 1e6:.1f} MB each: {dict(codes)}")
    print(f"  median refusal {1000 * refused:.0f} ms; peak memory {max(memory):.0f} MB")
    return serving and codes.keys() == {"OK", "RESOURCE_EXHAUSTED"} and max(memory) < MOST_MEGABYTES


def mixture(client, hasty, channel, web, page_url):
    """Each kind of call: its share, how to make it, and the outcomes that are right."""
    photo, scale = small_photo(), {"mm_per_pixel": 0.3}
    visits = [{"time": f"2026-03-{n:02}", "by_hand": {"area_cm2": 30 - n}} for n in (1, 8, 15)]
    items = [
        pb.QuantifyStreamRequest(request={"photo": p}).SerializeToString() for p in (photo, b"")
    ]

    def stream():
        assert len([*channel.stream_stream(METHODS["QuantifyStream"].path)(iter(items))]) == 2

    def by_http(sent):
        if (reply := post_photo(page_url, sent, web)).status_code != 200:
            raise WoundgaugeError(reply.json()["reason"], "")

    pictures = {"include_masks": True, "include_overlay": True}
    return [
        (14, partial(client.quantify, photo, scale=scale), {"OK"}),
        (2, partial(client.quantify, small_photo(2), **pictures), {"OK"}),
        (2, partial(client.classify, photo), {"OK"}),
        (1, stream, {"OK"}),
        (2, partial(by_http, photo), {"OK"}),
        (2, partial(hasty.quantify, photo), {"DEADLINE_EXCEEDED", "OK"}),
        (15, partial(client.assess_healing, visits=visits), {"OK"}),
        (10, client.describe, {"OK"}),
        (15, partial(client.quantify, photo[:5000]), {"PHOTO_TRUNCATED"}),
        (15, partial(client.quantify, bytes(500_000)), {"PHOTO_UNSUPPORTED"}),
        (
            7,
            partial(client.classify, encoded(np.zeros((300, 400, 3), np.uint8))),
            {"PHOTO_TOO_DARK"},
        ),
        (5, partial(client.quantify, photo, scale={"mm_per_pixel": -1}), {"FIELD_INVALID"}),
        (10, partial(by_http, bytes(100_000)), {"PHOTO_UNSUPPORTED"}),
    ]


def endurance(count, *options):
    with (
        running_server("--web", "0", "--metrics", "0", *options) as server,
        Client(server.address) as client,
        Client(server.address, timeout=0.02) as hasty,
        grpc.insecure_channel(server.address) as channel,
        httpx2.Client() as web,
        memory_samples(server.pid) as memory,
        ThreadPoolExecutor(4) as pool,
    ):
        kinds = mixture(client, hasty, channel, web, server.page_url)
        drawn = random.Random(0).choices(kinds, [share for share, *_ in kinds], k=count)
        outcomes, levels = [], []
        for fifth in range(5):
            memory.clear()
            calls = drawn[fifth * count // 5 : (fifth + 1) * count // 5]
            outcomes += pool.map(outcome, [call for _, call, _ in calls])
            levels.append(median(memory))
        wait_until(lambda: not metric(server.metrics_url, "woundgauge_requests_in_flight"))
        held = metric(server.metrics_url, "woundgauge_bytes_in_flight")
        faults = [call for call in logged(server) if "fault" in call]
    wrong = Counter(
        got for got, (*_, right) in zip(outcomes, drawn, strict=True) if got not in right
    )
    growth = levels[-1] - levels[1]  # the first fifth warms up
    backend = "through Triton" if options else "embedded"
    print(f"{count} mixed calls, {backend}: {dict(Counter(outcomes))}")
    print(f"  memory by fifth {[round(level) for level in levels]} MB; growth {growth:.1f} MB")
    print(f"  wrong outcomes {dict(wrong)}; faults {len(faults)}; bytes still held {held:g}")
    return not (wrong or faults or held) and growth < MOST_GROWTH_MEGABYTES


def main(count=10_000):
    passed = [overload(rounds=max(1, count // 1000)), endurance(count)]
    with Triton(log=subprocess.DEVNULL) as triton:
        passed.append(endurance(count // 5, "--triton", triton.wait().address))
    print("Passed" if all(passed) else "FAILED")
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
