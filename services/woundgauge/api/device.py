"""A loaded device, and its description."""

import re
import uuid
from dataclasses import dataclass
from importlib.resources import files

from woundgauge import __version__, limits
from woundgauge.errors import InvalidInputError
from woundgauge.inference.backend import Backend, RemoteBackend
from woundgauge.inference.bundle import Bundle
from woundgauge.quantification.scores import Networks
from woundgauge.settings import Settings
from woundgauge.v1 import common_pb2, device_pb2


@dataclass(frozen=True)
class Device:
    bundle: Bundle
    backend: Backend

    @classmethod
    def load(cls, settings: Settings) -> "Device":
        bundle = Bundle.load(settings.bundle)
        if settings.triton:
            from woundgauge.inference.triton.backend import TritonBackend

            return cls(bundle, TritonBackend(bundle, settings))
        from woundgauge.inference.embedded import EmbeddedBackend

        return cls(bundle, EmbeddedBackend(bundle, settings.threads))

    def ready_replicas(self) -> int:
        return self.backend.ready_replicas() if isinstance(self.backend, RemoteBackend) else 1

    def close(self) -> None:
        if isinstance(self.backend, RemoteBackend):
            self.backend.close()

    @property
    def networks(self) -> Networks:
        return Networks(self.bundle.manifest, self.backend)

    def evidence(self, finding: str) -> common_pb2.Evidence:
        if finding in self.bundle.verified:
            return common_pb2.EVIDENCE_VERIFIED
        return common_pb2.EVIDENCE_INVESTIGATIONAL


def request_id(given: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._:-]{0,64}", given):
        raise InvalidInputError(
            "FIELD_INVALID",
            "request_id: use up to 64 letters, digits and the signs . _ : -",
            field="request_id",
        )
    return given or str(uuid.uuid4())


def describe(
    device: Device, request: device_pb2.DescribeDeviceRequest
) -> device_pb2.DescribeDeviceResponse:
    manifest = device.bundle.manifest
    return device_pb2.DescribeDeviceResponse(
        software_version=__version__,
        intended_use=files("woundgauge").joinpath("intended_use.txt").read_text("utf-8").strip(),
        bundle_digest=device.bundle.digest,
        surfaces=[
            device_pb2.SurfaceClaim(name=name, evidence=device.evidence(name))
            for name in (*manifest.surfaces, *manifest.sign_names)
        ],
        limits=device_pb2.Limits(
            max_photo_bytes=limits.MAX_PHOTO_BYTES,
            max_photo_pixels=limits.MAX_PHOTO_PIXELS,
            min_photo_side_px=limits.MIN_PHOTO_SIDE,
            max_message_bytes=limits.MAX_MESSAGE_BYTES,
        ),
        backend=device.backend.name,
        ulcer_evidence=device.evidence("ulcer") if manifest.dfu else None,
        training_data=[
            device_pb2.TrainingData(**data.model_dump(exclude={"citation", "labelled_by"}))
            for data in manifest.training_data
        ],
    )
