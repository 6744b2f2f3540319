"""Where the server may listen, and who may call it."""

import base64
import ssl
from collections.abc import Mapping

from woundgauge.api.serving.keys import key_owner
from woundgauge.errors import InvalidInputError, UnauthenticatedError
from woundgauge.network import is_loopback
from woundgauge.settings import Settings


def check_exposure(settings: Settings) -> None:
    """Refuses settings that would expose the device, before any port is opened."""
    tls = tls_context(settings)
    protected = settings.behind_proxy or (tls and (settings.keys or settings.tls_client_ca))
    if not (protected or is_loopback(settings.host)):
        raise InvalidInputError(
            "EXPOSURE_UNSAFE",
            f"Refusing to listen on {settings.host}. Beyond loopback, set TLS (--tls-cert and "
            "--tls-key) and callers' credentials (--keys or --tls-client-ca), or state with "
            "--behind-proxy that a proxy provides both.",
        )


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not (settings.tls_cert or settings.tls_key or settings.tls_client_ca):
        return None
    if not (settings.tls_cert and settings.tls_key):
        raise InvalidInputError("TLS_INVALID", "TLS needs both --tls-cert and --tls-key.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
        if settings.tls_client_ca:
            context.load_verify_locations(settings.tls_client_ca)
            # Probes have no certificate. `identify` refuses everyone else without one.
            context.verify_mode = ssl.CERT_OPTIONAL
    except OSError as error:
        raise InvalidInputError(
            "TLS_INVALID",
            f"The TLS files must be readable PEM, and the key unencrypted and the certificate's "
            f"own: {error.strerror}.",
        ) from None
    return context


def identify(settings: Settings, headers: Mapping[str, str], certificate: str | None) -> str:
    """The caller's name. `certificate` is the name in a verified client certificate."""
    names = []
    if settings.tls_client_ca:
        if certificate is None:
            raise UnauthenticatedError("CERTIFICATE_MISSING", "A client certificate is required.")
        names.append(f"cert:{certificate}")
    if settings.keys:
        if "authorization" not in headers:
            raise UnauthenticatedError(
                "KEY_MISSING",
                "An API key is required: set WOUNDGAUGE_API_KEY, or send "
                "`authorization: Bearer KEY`.",
            )
        owner = key_owner(settings.keys, _presented_key(headers["authorization"]))
        if owner is None:
            raise UnauthenticatedError("KEY_INVALID", "The API key is wrong or revoked.")
        names.append(f"key:{owner}")
    if settings.behind_proxy and (user := headers.get("x-forwarded-user")):
        names.append(f"proxy:{user[:128]}")
    return " ".join(names) or "anonymous"


def _presented_key(authorization: str) -> str:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "basic":  # a browser's prompt: the key is the password
        try:
            return base64.b64decode(value).decode().partition(":")[2].strip()
        except ValueError:
            return ""
    return value.strip() if scheme.lower() == "bearer" else ""
