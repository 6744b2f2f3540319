"""The operator's settings: options first, then `WOUNDGAUGE_*` environment variables."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import DirectoryPath, Field, FilePath, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from woundgauge.validation import invalid_fields_refused

Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    """docs/deployment.md explains each."""

    model_config = SettingsConfigDict(env_prefix="WOUNDGAUGE_", env_ignore_empty=True, frozen=True)

    bundle: Path | None = None
    threads: PositiveInt | None = None
    log_format: Literal["json", "text"] = "json"

    host: str = "127.0.0.1"
    port: Port = 50051
    web: Port | None = None
    metrics: Port | None = None

    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None
    tls_client_ca: FilePath | None = None
    keys: DirectoryPath | None = None
    behind_proxy: bool = False

    workers: PositiveInt = 4
    max_requests: PositiveInt = 32
    max_megabytes: PositiveInt = 256
    call_seconds: PositiveFloat = 120
    drain_seconds: PositiveFloat = 30

    triton: str | None = None
    triton_ca: FilePath | None = None
    triton_cert: FilePath | None = None
    triton_key: FilePath | None = None
    triton_plaintext: bool = False


def load_settings(**options: Any) -> Settings:
    """An option that is None was not given."""
    with invalid_fields_refused("settings"):
        return Settings(**{name: value for name, value in options.items() if value is not None})
