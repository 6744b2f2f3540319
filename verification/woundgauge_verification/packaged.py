"""Finds the data folders that the wheel carries."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def packaged(name: str) -> Path:
    """A wheel holds the folder inside this package, and a checkout at its top."""
    inside = PACKAGE / name
    return inside if inside.is_dir() else PACKAGE.parents[1] / name
