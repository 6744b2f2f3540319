from woundgauge.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DescribeDeviceRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DescribeDeviceResponse(_message.Message):
    __slots__ = ("software_version", "intended_use", "bundle_digest", "surfaces", "limits", "backend", "training_data", "ulcer_evidence")
    SOFTWARE_VERSION_FIELD_NUMBER: _ClassVar[int]
    INTENDED_USE_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_DIGEST_FIELD_NUMBER: _ClassVar[int]
    SURFACES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    TRAINING_DATA_FIELD_NUMBER: _ClassVar[int]
    ULCER_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    software_version: str
    intended_use: str
    bundle_digest: str
    surfaces: _containers.RepeatedCompositeFieldContainer[SurfaceClaim]
    limits: Limits
    backend: str
    training_data: _containers.RepeatedCompositeFieldContainer[TrainingData]
    ulcer_evidence: _common_pb2.Evidence
    def __init__(self, software_version: _Optional[str] = ..., intended_use: _Optional[str] = ..., bundle_digest: _Optional[str] = ..., surfaces: _Optional[_Iterable[_Union[SurfaceClaim, _Mapping]]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., backend: _Optional[str] = ..., training_data: _Optional[_Iterable[_Union[TrainingData, _Mapping]]] = ..., ulcer_evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ...) -> None: ...

class SurfaceClaim(_message.Message):
    __slots__ = ("name", "evidence")
    NAME_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    evidence: _common_pb2.Evidence
    def __init__(self, name: _Optional[str] = ..., evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("max_photo_bytes", "max_photo_pixels", "min_photo_side_px", "max_message_bytes")
    MAX_PHOTO_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_PHOTO_PIXELS_FIELD_NUMBER: _ClassVar[int]
    MIN_PHOTO_SIDE_PX_FIELD_NUMBER: _ClassVar[int]
    MAX_MESSAGE_BYTES_FIELD_NUMBER: _ClassVar[int]
    max_photo_bytes: int
    max_photo_pixels: int
    min_photo_side_px: int
    max_message_bytes: int
    def __init__(self, max_photo_bytes: _Optional[int] = ..., max_photo_pixels: _Optional[int] = ..., min_photo_side_px: _Optional[int] = ..., max_message_bytes: _Optional[int] = ...) -> None: ...

class TrainingData(_message.Message):
    __slots__ = ("dataset", "title", "licence", "train_groups", "tune_groups", "train_photo_digests", "tune_photo_digests")
    DATASET_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    LICENCE_FIELD_NUMBER: _ClassVar[int]
    TRAIN_GROUPS_FIELD_NUMBER: _ClassVar[int]
    TUNE_GROUPS_FIELD_NUMBER: _ClassVar[int]
    TRAIN_PHOTO_DIGESTS_FIELD_NUMBER: _ClassVar[int]
    TUNE_PHOTO_DIGESTS_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    title: str
    licence: str
    train_groups: _containers.RepeatedScalarFieldContainer[str]
    tune_groups: _containers.RepeatedScalarFieldContainer[str]
    train_photo_digests: _containers.RepeatedScalarFieldContainer[str]
    tune_photo_digests: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, dataset: _Optional[str] = ..., title: _Optional[str] = ..., licence: _Optional[str] = ..., train_groups: _Optional[_Iterable[str]] = ..., tune_groups: _Optional[_Iterable[str]] = ..., train_photo_digests: _Optional[_Iterable[str]] = ..., tune_photo_digests: _Optional[_Iterable[str]] = ...) -> None: ...
