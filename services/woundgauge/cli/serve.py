"""`woundgauge serve`."""

import gc
import signal
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from woundgauge.cli.options import FOLDER, bundle_option

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option("--port", type=int, help="The gRPC port; 0 picks one. [default: 50051]")
@click.option("--web", type=int, metavar="PORT", help="Serve the page and the JSON API too.")
@click.option("--metrics", type=int, metavar="PORT", help="Serve /metrics, /healthz and /readyz.")
@click.option(
    "--triton", metavar="HOST:PORT", help="Run the models on Triton. Commas part its replicas."
)
@bundle_option
@click.option("--host", help="The address to listen on. [default: 127.0.0.1]")
@click.option("--tls-cert", type=_FILE, help="The server's certificate chain, as PEM.")
@click.option("--tls-key", type=_FILE, help="Its private key.")
@click.option("--tls-client-ca", type=_FILE, help="Require client certificates that this signed.")
@click.option("--keys", type=FOLDER, help="Require an API key from this folder; see `key`.")
@click.option(
    "--behind-proxy",
    is_flag=True,
    default=None,
    help="State that a proxy provides TLS and checks callers, and that only it can connect.",
)
def serve(**options: Any) -> None:
    """Serve the API until interrupted, then finish the accepted calls.

    Each option is also a WOUNDGAUGE_* variable, as are the limits in docs/deployment.md.
    """
    import cv2

    from woundgauge.api.device import Device
    from woundgauge.api.server import Server
    from woundgauge.logs import configure_logs
    from woundgauge.network import join_address
    from woundgauge.settings import load_settings

    settings = load_settings(**options)
    configure_logs(settings.log_format)
    cv2.setNumThreads(1)  # its idle threads would spin against the networks'
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with closing(Device.load(settings)) as device:
        server = Server(device, settings)
        gc.freeze()  # collections need not walk the libraries again
        lines = [f"Listening on {join_address(settings.host, server.port)}"]
        scheme = "https" if settings.tls_cert else "http"
        for name, port, path in (
            ("Page", server.web_port, "/"),
            ("Metrics", server.metrics_port, "/metrics"),
        ):
            if port:
                lines.append(f"{name} at {scheme}://{join_address(settings.host, port)}{path}")
        click.echo("\n".join(lines))
        while not stopping.wait(0.2):  # a signal that reached another thread wakes no endless wait
            pass
        server.stop()
