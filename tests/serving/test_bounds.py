"""Admission, deadlines and draining."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import httpx2
import psutil
import pytest

from serving.support import (
    Load,
    health,
    logged,
    metric,
    post_photo,
    refusal,
    small_photo,
    wait_until,
)
from woundgauge import Client
from woundgauge.api.contract import METHODS
from woundgauge.api.refusals import error_from_call
from woundgauge.api.serving.messages import parse
from woundgauge.limits import MAX_MESSAGE_BYTES, MAX_PHOTO_BYTES, MAX_SUPPLIED_POINTS
from woundgauge.process import running_server
from woundgauge.v1 import quantification_pb2 as pb

BUSY = ("RESOURCE_EXHAUSTED", "SERVER_BUSY")
QUANTIFY = METHODS["Quantify"].path


def in_flight(running):
    return metric(running.metrics_url, "woundgauge_requests_in_flight")


@contextmanager
def held_calls(running, count, photo=None):
    """Calls that stay in the server during the block, and must be answered after it."""
    running.backend.gate.clear()
    with ThreadPoolExecutor(count) as pool:
        calls = [pool.submit(running.client.quantify, photo or small_photo()) for _ in range(count)]
        try:
            wait_until(lambda: running.backend.runs and in_flight(running) == count)
            yield
        finally:
            running.backend.gate.set()
    assert all(call.result().wounds for call in calls)


@contextmanager
def stream(address, *photos):
    """Sends the photos, then stays open and silent."""
    done = threading.Event()

    def items():
        for photo in photos:
            yield pb.QuantifyStreamRequest(request={"photo": photo}).SerializeToString()
        done.wait(60)

    with grpc.insecure_channel(address) as channel:
        path, parse = METHODS["QuantifyStream"].path, pb.QuantifyStreamResponse.FromString
        try:
            yield channel.stream_stream(path, None, parse)(items())
        finally:
            done.set()


def ending(replies):
    with pytest.raises(grpc.RpcError) as caught:
        next(replies)
    return error_from_call(caught.value, "").reason


def test_beyond_the_limit_of_requests_both_transports_refuse_and_health_answers(serve):
    running = serve(max_requests=3, workers=1)
    with held_calls(running, 3):
        assert refusal(running.client.quantify, small_photo()) == BUSY
        assert post_photo(running.page_url, small_photo()).status_code == 429
        assert health(running.address) == "SERVING"
        assert running.backend.runs == ["outline"]  # the others wait their turn
    assert running.client.quantify(small_photo()).wounds


def test_bytes_in_flight_are_limited_and_given_back(serve):
    running = serve(max_megabytes=1)
    padded = small_photo() + bytes(600_000)
    with held_calls(running, 1, padded):
        assert refusal(running.client.quantify, padded) == BUSY
        assert post_photo(running.page_url, padded).json()["reason"] == "SERVER_BUSY"
    assert refusal(running.client.quantify, padded * 2)[1] == "REQUEST_TOO_LARGE"
    wait_until(lambda: metric(running.metrics_url, "woundgauge_bytes_in_flight") == 0)


@pytest.mark.parametrize(
    ("size", "cause"), [(MAX_PHOTO_BYTES + 1, "64 MB"), (MAX_MESSAGE_BYTES + 1, "larger than max")]
)
def test_an_oversized_file_from_any_client_is_told_the_cause(serve, size, cause):
    with grpc.insecure_channel(serve().address) as channel, pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary(QUANTIFY)(pb.QuantifyRequest(photo=bytes(size)).SerializeToString())
    assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert cause in caught.value.details()


@pytest.mark.parametrize(
    ("method", "data", "reason"),
    [
        ("AssessHealing", lambda: b"\x0a\x00" * 5_000_000, "REQUEST_TOO_LARGE"),  # empty visits
        ("Quantify", lambda: b"\x0a\x05ab", "REQUEST_MALFORMED"),
        ("Quantify", lambda: b"\xff" * 20, "REQUEST_MALFORMED"),
    ],
)
def test_a_message_that_would_swell_or_is_none_is_refused(serve, method, data, reason):
    with grpc.insecure_channel(serve().address) as channel, pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary(METHODS[method].path)(data())
    assert error_from_call(caught.value, "").reason == reason


def test_the_most_points_allowed_fit_the_budget_and_ten_times_as_many_do_not():
    points = [{"x": n + 0.5, "y": 0.5} for n in range(MAX_SUPPLIED_POINTS)]
    request = pb.QuantifyRequest(
        photo=bytes(20_000_000), outline={"polygons": [{"points": points}]}
    )
    assert parse(pb.QuantifyRequest, request.SerializeToString()) == request
    request.outline.polygons.extend([request.outline.polygons[0]] * 9)
    assert refusal(parse, pb.QuantifyRequest, request.SerializeToString())[1] == "REQUEST_TOO_LARGE"


def test_a_call_abandoned_in_the_queue_is_never_run(serve):
    running = serve(workers=1)
    with held_calls(running, 1), Client(running.address, timeout=1) as hasty:
        assert refusal(hasty.quantify, small_photo())[0] == "DEADLINE_EXCEEDED"
        with pytest.raises(httpx2.ReadTimeout):
            post_photo(running.page_url, small_photo(), timeout=1)
        wait_until(lambda: in_flight(running) == 1)
        assert [call["outcome"] for call in running.calls] == ["DEADLINE_EXCEEDED"] * 2
    assert running.backend.runs.count("outline") == 1


def test_abandoned_work_knows_its_deadline_keeps_its_place_and_stops_at_the_next_model(serve):
    running = serve()
    running.backend.gate.clear()
    with Client(running.address, timeout=2) as hasty:
        assert refusal(hasty.quantify, small_photo())[0] == "DEADLINE_EXCEEDED"
    assert running.backend.deadlines[-1] == pytest.approx(time.monotonic(), abs=1.5)
    time.sleep(0.3)
    assert in_flight(running) == 1
    running.backend.gate.set()
    wait_until(lambda: running.calls)
    assert running.backend.runs == ["outline"]
    assert in_flight(running) == 0


def test_a_caller_that_goes_silent_loses_its_place(serve):
    running = serve(call_seconds=0.5)
    with stream(running.address) as replies:
        assert ending(replies) == "STREAM_IDLE"
    with socket.create_connection(("127.0.0.1", running.server.web_port), 20) as upload:
        head = f"POST {QUANTIFY} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
        upload.sendall(f"{head}Content-Type: application/json\r\n\r\n{{".encode())
        assert upload.recv(12) == b"HTTP/1.1 504"
    wait_until(lambda: in_flight(running) == 0)


def test_draining_answers_accepted_calls_refuses_new_ones_and_ends_idle_streams(serve):
    running = serve(workers=1)
    stopping = threading.Thread(target=running.server.stop)
    with stream(running.address, small_photo()) as replies:
        assert next(replies).response.wounds
        running.backend.gate.clear()
        with ThreadPoolExecutor(2) as pool:
            by_grpc = pool.submit(running.client.quantify, small_photo())
            by_http = pool.submit(post_photo, running.page_url, small_photo())
            wait_until(lambda: in_flight(running) == 3)
            stopping.start()
            assert ending(replies) == "DRAINING"
            assert health(running.address) == "NOT_SERVING"
            assert httpx2.get(running.page_url + "readyz").status_code == 503
            assert refusal(running.client.describe) == ("UNAVAILABLE", "DRAINING")
            running.backend.gate.set()
    stopping.join()
    assert by_grpc.result().wounds
    assert by_http.result().json()["wounds"]


def test_sigterm_under_load_loses_no_accepted_call(areas):
    with running_server() as server:
        with Load(server.address, areas) as load:
            load.wait_for_answers(8)
            server.process.terminate()
            assert server.process.wait(60) == 0
        accepted = [call for call in logged(server) if call["reason"] != "DRAINING"]
    assert sorted(call["request_id"] for call in accepted) == sorted(load.answered)
    assert {code for code, _ in load.refusals} == {"UNAVAILABLE"}


def test_refused_photos_do_not_pile_up_in_memory():
    junk = bytes(50_000_000)
    with running_server() as server, Client(server.address) as client:
        memory = psutil.Process(server.pid).memory_info
        before = memory().rss
        for _ in range(10):
            assert refusal(client.quantify, junk)[1] == "PHOTO_UNSUPPORTED"
        wait_until(lambda: memory().rss < before + 4 * len(junk), 10)
