"""The ulcer detection service."""

from woundgauge import __version__
from woundgauge.api import convert
from woundgauge.api.device import Device, request_id
from woundgauge.dfu.detection import classifier_of, detect
from woundgauge.inference.bundle import sha256
from woundgauge.inference.manifest import Dfu
from woundgauge.photo import decode_photo
from woundgauge.quantification.assessment import WORKING_SIDE
from woundgauge.v1 import dfu_pb2 as pb

_ULCER = "ulcer seen; a photo cannot show whether diabetes caused it"
_NO_ULCER = "no ulcer seen; this does not replace examining the foot"


def classify(device: Device, request: pb.ClassifyRequest) -> pb.ClassifyResponse:
    identifier = request_id(request.request_id)
    dfu = classifier_of(device.bundle.manifest)
    photo = decode_photo(request.photo, WORKING_SIDE)
    detection = detect(device.networks, photo)
    return pb.ClassifyResponse(
        request_id=identifier,
        bundle_digest=device.bundle.digest,
        software_version=__version__,
        finding=pb.ULCER_FINDING_ULCER if detection.regions else pb.ULCER_FINDING_NO_ULCER_SEEN,
        summary=_ULCER if detection.regions else _NO_ULCER,
        ulcer_probability=detection.probability,
        threshold=dfu.threshold,
        regions=[
            pb.UlcerRegion(
                left_px=region.left,
                top_px=region.top,
                width_px=region.width,
                height_px=region.height,
                ulcer_probability=region.probability,
            )
            for region in detection.regions
        ],
        evidence=device.evidence("ulcer"),
        quality=convert.quality_message(photo, detection.quality),
        classifier_digest=classifier_digest(dfu),
    )


def classifier_digest(dfu: Dfu) -> str:
    return sha256((dfu.first.sha256 + dfu.second.sha256 + dfu.booster.sha256).encode())


HANDLERS = {"Classify": classify}
