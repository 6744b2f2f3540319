"""API keys: a folder with one file for each caller, which holds only the key's hash.

A key reads `NAME.SECRET`. Its file is read on every call, so a change holds at once.
"""

import hashlib
import hmac
import re
import secrets
from pathlib import Path

from woundgauge.errors import InvalidInputError

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


def add_key(folder: Path, name: str) -> str:
    path = _path(folder, name)
    key = f"{name}.{secrets.token_urlsafe(32)}"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(_hashed(key) + b"\n")
    except FileExistsError:
        raise InvalidInputError("KEY_EXISTS", f"{name} already has a key in {folder}.") from None
    return key


def revoke_key(folder: Path, name: str) -> None:
    try:
        _path(folder, name).unlink()
    except FileNotFoundError:
        raise InvalidInputError("KEY_UNKNOWN", f"{name} has no key in {folder}.") from None


def key_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.sha256"))


def key_owner(folder: Path, key: str) -> str | None:
    name = key.partition(".")[0]
    try:
        stored = _path(folder, name).read_bytes().strip()
    except (InvalidInputError, OSError):
        return None
    return name if hmac.compare_digest(stored, _hashed(key)) else None


def _path(folder: Path, name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise InvalidInputError(
            "FIELD_INVALID",
            "A name has up to 64 letters, digits, - and _, and starts with no sign.",
        )
    return folder / f"{name}.sha256"


def _hashed(key: str) -> bytes:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest().encode()
