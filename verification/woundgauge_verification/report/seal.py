"""Digests of a report's files, and an Ed25519 signature over them."""

import os
from pathlib import Path
from typing import Literal

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import BaseModel

from woundgauge_verification.datasets.check import file_digest
from woundgauge_verification.files import FileError, reading

FILES = ("report.html", "report.pdf", "report.json", "junit.xml")
DIGESTS, SIGNATURE = "digests.json", "digests.sig"


class _Digests(BaseModel):
    format_version: Literal[1] = 1
    sha256: dict[str, str]


def seal(folder: Path) -> None:
    digests = _Digests(sha256={name: file_digest(folder / name) for name in FILES})
    (folder / DIGESTS).write_text(digests.model_dump_json(indent=1), "utf-8")


def check(folder: Path, public_key: Path | None = None) -> None:
    """Without a key this finds accidents only: a forger could write new digests."""
    with reading(folder / DIGESTS):
        listed = (folder / DIGESTS).read_bytes()
        digests = _Digests.model_validate_json(listed).sha256
    for name in FILES:
        with reading(folder / name):
            if file_digest(folder / name) != digests.get(name):
                raise ValueError("the file has changed since the report was written")
    if public_key is None:
        return
    if not (folder / SIGNATURE).exists():
        raise FileError(folder, "the report is not signed")
    try:
        _public_key(public_key).verify((folder / SIGNATURE).read_bytes(), listed)
    except InvalidSignature:
        raise FileError(folder, "the report has changed, or another key signed it") from None


def sign(folder: Path, private_key: Path) -> None:
    check(folder)
    if (folder / SIGNATURE).exists():
        raise FileError(folder, f"the report is signed already; remove {SIGNATURE} to replace that")
    signature = _private_key(private_key).sign((folder / DIGESTS).read_bytes())
    (folder / SIGNATURE).write_bytes(signature)


def make_keys(private_path: Path) -> Path:
    """Gives the public key's path. Neither file may exist."""
    key, pem = Ed25519PrivateKey.generate(), serialization.Encoding.PEM
    public_path = private_path.with_name(private_path.name + ".pub")
    for path in (private_path, public_path):
        if path.exists():
            raise FileError(path, "the file exists, and a key is never overwritten")
    with open(private_path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        plain = serialization.NoEncryption()
        file.write(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    public_path.write_bytes(key.public_key().public_bytes(pem, form))
    return public_path


def _private_key(path: Path) -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise FileError(path, "this is not an unencrypted Ed25519 private key in PEM")
    return key


def _public_key(path: Path) -> Ed25519PublicKey:
    try:
        key = serialization.load_pem_public_key(path.read_bytes())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise FileError(path, "this is not an Ed25519 public key in PEM")
    return key
