import subprocess
import threading
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise

import pytest
from structlog.testing import capture_logs

from needs import program
from serving.support import Triton, small_photo
from woundgauge import Client
from woundgauge.api.device import Device
from woundgauge.api.server import Server
from woundgauge.inference.backend import DEADLINE
from woundgauge.inference.bundle import write_manifest
from woundgauge.settings import load_settings


@pytest.fixture(scope="session")
def device():
    return Device.load(load_settings())


@pytest.fixture(scope="session")
def areas(local_client):
    """What the embedded backend finds in each caller's photo."""
    found = [local_client.quantify(small_photo(n)).wound.area_px for n in range(4)]
    assert all(larger > 1.05 * smaller > 0 for smaller, larger in pairwise(found))
    return found


@pytest.fixture(scope="session")
def light_bundle(device, tmp_path_factory):
    """The shipped one without its classifier, which Triton loads in half the time."""
    folder = tmp_path_factory.mktemp("light")
    manifest = device.bundle.manifest.model_copy(update={"dfu": None, "recipe": {"light": True}})
    for model in manifest.files:
        (folder / model.file).write_bytes(device.bundle.contents[model.file])
    write_manifest(folder, manifest)
    return folder


@pytest.fixture(scope="session")
def triton():
    with Triton() as running:
        yield running.wait()


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    """`server` and `clinic` are signed by `ca`; `stranger` signs itself."""
    folder = tmp_path_factory.mktemp("tls")
    for name in ("ca", "server", "clinic", "stranger"):
        command = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN={name}"
        command += f" -keyout {name}.key -out {name}.pem"
        if name in ("server", "clinic"):
            command += " -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE"
            command += " -addext subjectAltName=IP:127.0.0.1,DNS:localhost"
        subprocess.run(
            [program("openssl"), *command.split()], cwd=folder, check=True, capture_output=True
        )
    return folder


@pytest.fixture
def tls(certificates):
    return {"tls_cert": certificates / "server.pem", "tls_key": certificates / "server.key"}


class HeldBackend:
    """The embedded backend behind a gate that a test can shut."""

    name = "embedded"

    def __init__(self, backend):
        self._backend, self.gate = backend, threading.Event()
        self.gate.set()
        self.runs, self.deadlines, self.failure = [], [], None

    def run(self, model, pixels):
        self.runs.append(model)
        self.deadlines.append(DEADLINE.get())
        assert self.gate.wait(60)
        if self.failure:
            raise self.failure
        return self._backend.run(model, pixels)


class InProcess:
    def __init__(self, device, log, options):
        self.backend, self._log = HeldBackend(device.backend), log
        settings = load_settings(port=0, web=0, metrics=0, **options)
        self.server = Server(replace(device, backend=self.backend), settings)
        self.backend.runs.clear()
        scheme = "https" if settings.tls_cert else "http"
        self.address = f"127.0.0.1:{self.server.port}"
        self.page_url = f"{scheme}://127.0.0.1:{self.server.web_port}/"
        self.metrics_url = f"{scheme}://127.0.0.1:{self.server.metrics_port}/metrics"
        self.client = Client(self.address)

    @property
    def calls(self):
        return [r for r in self._log if r["event"] == "call" and r["method"] != "Metrics"]

    def close(self):
        self.backend.gate.set()
        self.client.close()
        self.server.stop()


@pytest.fixture
def serve(device):
    """Starts a server with all three ports in this process, with the given settings."""
    with capture_logs() as log, ExitStack() as stack:

        def start(**options):
            started = InProcess(device, log, options)
            stack.callback(started.close)
            return started

        yield start
