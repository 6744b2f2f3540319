"""The operator's settings: options first, then `WOUNDGAUGE_*` environment variables."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from woundgauge.validation import invalid_fields_refused


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WOUNDGAUGE_", env_ignore_empty=True, frozen=True)

    port: int = Field(50051, ge=0, le=65535)
    bundle: Path | None = None
    threads: PositiveInt | None = None
    log_format: Literal["json", "text"] = "json"


def load_settings(**options: Any) -> Settings:
    """An option that is None was not given."""
    with invalid_fields_refused("settings"):
        return Settings(**{name: value for name, value in options.items() if value is not None})
