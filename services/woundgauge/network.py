"""Addresses and TLS files, for the server and for its clients."""

import ipaddress
from pathlib import Path

import grpc

from woundgauge.errors import InvalidInputError


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    if not host or "/" in host or not port.isdecimal() or not 0 < int(port) < 2**16:
        raise InvalidInputError("FIELD_INVALID", f"{address!r} is not of the form HOST:PORT.")
    return host.strip("[]"), int(port)


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def read_pem(path: str | Path | None) -> bytes | None:
    try:
        return Path(path).read_bytes() if path else None
    except OSError as error:
        raise InvalidInputError("TLS_INVALID", f"Cannot read {path}: {error.strerror}.") from None


def channel_credentials(
    ca: str | Path | None, cert: str | Path | None, key: str | Path | None
) -> grpc.ChannelCredentials:
    """Without `ca`, the public authorities are trusted."""
    if bool(cert) != bool(key):  # gRPC would abort the process
        raise InvalidInputError("TLS_INVALID", "Give a client certificate and its key together.")
    return grpc.ssl_channel_credentials(read_pem(ca), read_pem(key), read_pem(cert))


# gRPC's default waits up to two minutes before it tries a restarted server again.
QUICK_RECONNECT = [
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
]
# A proxy variable meant for downloads must not divert photos.
NO_PROXY = [("grpc.enable_http_proxy", 0)]
