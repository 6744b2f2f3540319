"""Real Triton replicas that die, hang and come back."""

import os
import signal
import socket
from contextlib import closing, contextmanager

import psutil
import pytest

from serving.support import Load, Triton, health, logged, metric, refusal, small_photo, wait_until
from woundgauge import Client
from woundgauge.api.device import Device
from woundgauge.process import running_server
from woundgauge.settings import load_settings

AWAY = ("UNAVAILABLE", "BACKEND_UNAVAILABLE")


@pytest.fixture
def pair(light_bundle):
    with Triton("--bundle", light_bundle) as first, Triton("--bundle", light_bundle) as second:
        yield first.wait(), second.wait()


@contextmanager
def gateway(bundle, *tritons):
    addresses = ",".join(triton.address for triton in tritons)
    with running_server("--bundle", str(bundle), "--triton", addresses, "--metrics", "0") as server:
        yield server


def replicas(server):
    return metric(server.metrics_url, "woundgauge_backend_replicas")


def kill_stub(triton, model):
    stubs = psutil.Process(triton.process.pid).children()
    (stub,) = (each for each in stubs if f"/{model}-" in " ".join(each.cmdline()))
    stub.kill()


def test_service_survives_one_replica_refuses_without_any_and_returns(pair, light_bundle, areas):
    first, second = pair
    with gateway(light_bundle, *pair) as server, Load(server.address, areas) as load:
        load.wait_for_answers(12)
        assert all(each.statistics("outline").inference_count >= 6 for each in pair)
        first.kill()
        load.wait_for_answers(12)
        assert not load.refusals
        assert health(server.address) == "SERVING"

        second.kill()
        with Client(server.address, timeout=5) as client:
            assert refusal(client.quantify, small_photo()) == AWAY
        assert health(server.address) == "NOT_SERVING"

        first.start()
        first.wait()
        wait_until(lambda: health(server.address) == "SERVING")
        load.wait_for_answers(4)
    assert set(load.refusals) == {AWAY}


def test_a_dead_python_stub_is_noticed_under_load_and_at_rest(pair, light_bundle, areas):
    with gateway(light_bundle, *pair) as server:
        with Load(server.address, areas) as load:
            load.wait_for_answers(4)
            kill_stub(pair[0], "outline")
            wait_until(lambda: replicas(server) == 1)
            load.wait_for_answers(4)
        assert not load.refusals
        kill_stub(pair[1], "surface")
        wait_until(lambda: health(server.address) == "NOT_SERVING")
        with Client(server.address) as client:
            assert refusal(client.quantify, small_photo()) == AWAY
        assert "failed surface" in logged(server, "triton")[-1]["state"]
        assert "stub" not in server.log.read_text().lower()  # none of Triton's own words


def test_a_gateway_waits_for_triton_and_takes_a_hung_one_out(light_bundle):
    with Triton("--bundle", light_bundle) as triton:
        os.killpg(triton.process.pid, signal.SIGSTOP)
        with gateway(light_bundle, triton) as server, Client(server.address, timeout=1) as client:
            assert health(server.address) == "NOT_SERVING"
            assert refusal(client.quantify, small_photo()) == AWAY
            os.killpg(triton.process.pid, signal.SIGCONT)
            wait_until(lambda: replicas(server) == 1, 120)
            os.killpg(triton.process.pid, signal.SIGSTOP)
            assert refusal(client.quantify, small_photo())[0] == "DEADLINE_EXCEEDED"
            wait_until(lambda: health(server.address) == "NOT_SERVING")
            os.killpg(triton.process.pid, signal.SIGCONT)
            wait_until(lambda: replicas(server) == 1)


def test_replicas_follow_the_addresses_of_a_name(triton, monkeypatch):
    found = []

    def look_up(host, port, **_):
        if not found:
            raise socket.gaierror
        return [(0, 0, 0, "", (each, port)) for each in found]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    with closing(Device.load(load_settings(triton=f"localhost:{triton.port}"))) as device:
        assert device.ready_replicas() == 0
        found[:] = ["127.0.0.1"]
        wait_until(lambda: device.ready_replicas() == 1)
        found[:] = ["127.0.0.1", "::ffff:127.0.0.1"]  # two spellings stand for two replicas
        wait_until(lambda: device.ready_replicas() == 2)
        found.pop()
        wait_until(lambda: device.ready_replicas() == 1)
