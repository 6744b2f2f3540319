"""`woundgauge serve`."""

import signal
import threading
from typing import Any

import click

from woundgauge.cli.options import bundle_option


@click.command()
@click.option("--port", type=int, help="The gRPC port on 127.0.0.1; 0 picks one. [default: 50051]")
@bundle_option
def serve(**options: Any) -> None:
    """Serve the API until interrupted."""
    from woundgauge.api.device import Device
    from woundgauge.api.server import Server
    from woundgauge.logs import configure_logs
    from woundgauge.settings import load_settings

    settings = load_settings(**options)
    configure_logs(settings.log_format)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    server = Server(Device.load(settings), settings)
    click.echo(f"Listening on 127.0.0.1:{server.port}")
    stopping.wait()
    server.stop()
