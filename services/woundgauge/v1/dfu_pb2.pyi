from woundgauge.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class UlcerFinding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ULCER_FINDING_UNSPECIFIED: _ClassVar[UlcerFinding]
    ULCER_FINDING_ULCER: _ClassVar[UlcerFinding]
    ULCER_FINDING_NO_ULCER_SEEN: _ClassVar[UlcerFinding]
ULCER_FINDING_UNSPECIFIED: UlcerFinding
ULCER_FINDING_ULCER: UlcerFinding
ULCER_FINDING_NO_ULCER_SEEN: UlcerFinding

class ClassifyRequest(_message.Message):
    __slots__ = ("photo", "request_id")
    PHOTO_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    photo: bytes
    request_id: str
    def __init__(self, photo: _Optional[bytes] = ..., request_id: _Optional[str] = ...) -> None: ...

class ClassifyResponse(_message.Message):
    __slots__ = ("request_id", "bundle_digest", "software_version", "finding", "summary", "ulcer_probability", "threshold", "regions", "evidence", "quality", "classifier_digest")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_DIGEST_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_VERSION_FIELD_NUMBER: _ClassVar[int]
    FINDING_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    ULCER_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    CLASSIFIER_DIGEST_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    bundle_digest: str
    software_version: str
    finding: UlcerFinding
    summary: str
    ulcer_probability: float
    threshold: float
    regions: _containers.RepeatedCompositeFieldContainer[UlcerRegion]
    evidence: _common_pb2.Evidence
    quality: _common_pb2.PhotoQuality
    classifier_digest: str
    def __init__(self, request_id: _Optional[str] = ..., bundle_digest: _Optional[str] = ..., software_version: _Optional[str] = ..., finding: _Optional[_Union[UlcerFinding, str]] = ..., summary: _Optional[str] = ..., ulcer_probability: _Optional[float] = ..., threshold: _Optional[float] = ..., regions: _Optional[_Iterable[_Union[UlcerRegion, _Mapping]]] = ..., evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ..., quality: _Optional[_Union[_common_pb2.PhotoQuality, _Mapping]] = ..., classifier_digest: _Optional[str] = ...) -> None: ...

class UlcerRegion(_message.Message):
    __slots__ = ("left_px", "top_px", "width_px", "height_px", "ulcer_probability")
    LEFT_PX_FIELD_NUMBER: _ClassVar[int]
    TOP_PX_FIELD_NUMBER: _ClassVar[int]
    WIDTH_PX_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_PX_FIELD_NUMBER: _ClassVar[int]
    ULCER_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    left_px: int
    top_px: int
    width_px: int
    height_px: int
    ulcer_probability: float
    def __init__(self, left_px: _Optional[int] = ..., top_px: _Optional[int] = ..., width_px: _Optional[int] = ..., height_px: _Optional[int] = ..., ulcer_probability: _Optional[float] = ...) -> None: ...
