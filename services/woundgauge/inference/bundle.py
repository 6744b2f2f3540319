"""A folder of models, checked against its manifest."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from woundgauge.errors import BundleError, InvalidInputError
from woundgauge.inference.manifest import Manifest, Verified
from woundgauge.validation import invalid_fields_refused

SHIPPED_BUNDLE = Path(__file__).parents[1] / "bundle"
MANIFEST_FILE, VERIFIED_FILE = "manifest.json", "verified.json"
_Model = TypeVar("_Model", bound=BaseModel)


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    digest: str
    contents: dict[str, bytes]  # by file name: the very bytes that were checked
    verified: frozenset[str]

    @classmethod
    def load(cls, folder: Path | None = None) -> "Bundle":
        folder = folder or SHIPPED_BUNDLE
        text = _read(folder / MANIFEST_FILE)
        manifest = _parse(Manifest, text, folder / MANIFEST_FILE)
        # Of the content, so that line endings and indentation do not change it.
        digest = sha256(json.dumps(json.loads(text), sort_keys=True).encode())
        contents = {model.file: _read(folder / model.file) for model in manifest.files}
        for model in manifest.files:
            if sha256(contents[model.file]) != model.sha256:
                raise BundleError(
                    "BUNDLE_DAMAGED", f"{folder / model.file} does not match its checksum."
                )
        verified: frozenset[str] = frozenset()
        if (path := folder / VERIFIED_FILE).exists():
            record = _parse(Verified, _read(path), path)
            verified = frozenset(record.verified if record.bundle_digest == digest else ())
        return cls(manifest, digest, contents, verified)

    @property
    def graphs(self) -> dict[str, bytes]:
        """Each network's ONNX, by its name in the manifest."""
        return {name: self.contents[each.file] for name, each in self.manifest.networks.items()}

    @classmethod
    def unfinished(cls, manifest: Manifest, folder: Path) -> "Bundle":
        """For training, which must run the models before it can write their manifest."""
        contents = {model.file: _read(folder / model.file) for model in manifest.files}
        return cls(manifest, "", contents, frozenset())


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=1) + "\n", "utf-8")


def record_verified(folder: Path, digest: str, names: Iterable[str]) -> None:
    """Record which findings passed their criteria in a report on the bundle with `digest`."""
    if Bundle.load(folder).digest != digest:
        raise BundleError(
            "BUNDLE_MISMATCH", f"The verdicts are not those of the bundle in {folder}."
        )
    record = Verified(bundle_digest=digest, verified=tuple(sorted(names)))
    (folder / VERIFIED_FILE).write_text(record.model_dump_json(indent=1) + "\n", "utf-8")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BundleError("BUNDLE_MISSING", f"Cannot read {path}: {error.strerror}.") from None


def _parse(model: type[_Model], text: bytes, path: Path) -> _Model:
    try:
        with invalid_fields_refused():
            return model.model_validate_json(text)
    except InvalidInputError as error:
        raise BundleError("BUNDLE_DAMAGED", f"{path}: {error}") from None
