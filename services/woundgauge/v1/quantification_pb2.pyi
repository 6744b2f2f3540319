from woundgauge.v1 import common_pb2 as _common_pb2
from woundgauge.v1 import scale_pb2 as _scale_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Finding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FINDING_UNSPECIFIED: _ClassVar[Finding]
    FINDING_OPEN_WOUND: _ClassVar[Finding]
    FINDING_NO_OPEN_WOUND_FOUND: _ClassVar[Finding]

class Denominator(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DENOMINATOR_UNSPECIFIED: _ClassVar[Denominator]
    DENOMINATOR_BED: _ClassVar[Denominator]
    DENOMINATOR_BED_AND_PERIWOUND: _ClassVar[Denominator]
    DENOMINATOR_PHOTO: _ClassVar[Denominator]
FINDING_UNSPECIFIED: Finding
FINDING_OPEN_WOUND: Finding
FINDING_NO_OPEN_WOUND_FOUND: Finding
DENOMINATOR_UNSPECIFIED: Denominator
DENOMINATOR_BED: Denominator
DENOMINATOR_BED_AND_PERIWOUND: Denominator
DENOMINATOR_PHOTO: Denominator

class QuantifyRequest(_message.Message):
    __slots__ = ("photo", "scale", "outline", "include_masks", "include_probabilities", "include_overlay", "request_id")
    PHOTO_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_MASKS_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_OVERLAY_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    photo: bytes
    scale: _scale_pb2.ScaleHints
    outline: SuppliedOutline
    include_masks: bool
    include_probabilities: bool
    include_overlay: bool
    request_id: str
    def __init__(self, photo: _Optional[bytes] = ..., scale: _Optional[_Union[_scale_pb2.ScaleHints, _Mapping]] = ..., outline: _Optional[_Union[SuppliedOutline, _Mapping]] = ..., include_masks: _Optional[bool] = ..., include_probabilities: _Optional[bool] = ..., include_overlay: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class SuppliedOutline(_message.Message):
    __slots__ = ("polygons", "mask_png")
    POLYGONS_FIELD_NUMBER: _ClassVar[int]
    MASK_PNG_FIELD_NUMBER: _ClassVar[int]
    polygons: _containers.RepeatedCompositeFieldContainer[_common_pb2.Polygon]
    mask_png: bytes
    def __init__(self, polygons: _Optional[_Iterable[_Union[_common_pb2.Polygon, _Mapping]]] = ..., mask_png: _Optional[bytes] = ...) -> None: ...

class QuantifyResponse(_message.Message):
    __slots__ = ("request_id", "bundle_digest", "finding", "summary", "wound", "surfaces", "undetermined_percent", "wounds", "scale", "quality", "outline_supplied", "overlay_jpeg", "software_version")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_DIGEST_FIELD_NUMBER: _ClassVar[int]
    FINDING_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    WOUND_FIELD_NUMBER: _ClassVar[int]
    SURFACES_FIELD_NUMBER: _ClassVar[int]
    UNDETERMINED_PERCENT_FIELD_NUMBER: _ClassVar[int]
    WOUNDS_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_SUPPLIED_FIELD_NUMBER: _ClassVar[int]
    OVERLAY_JPEG_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_VERSION_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    bundle_digest: str
    finding: Finding
    summary: str
    wound: Surface
    surfaces: _containers.RepeatedCompositeFieldContainer[Surface]
    undetermined_percent: float
    wounds: _containers.RepeatedCompositeFieldContainer[Wound]
    scale: _scale_pb2.Scale
    quality: _common_pb2.PhotoQuality
    outline_supplied: bool
    overlay_jpeg: bytes
    software_version: str
    def __init__(self, request_id: _Optional[str] = ..., bundle_digest: _Optional[str] = ..., finding: _Optional[_Union[Finding, str]] = ..., summary: _Optional[str] = ..., wound: _Optional[_Union[Surface, _Mapping]] = ..., surfaces: _Optional[_Iterable[_Union[Surface, _Mapping]]] = ..., undetermined_percent: _Optional[float] = ..., wounds: _Optional[_Iterable[_Union[Wound, _Mapping]]] = ..., scale: _Optional[_Union[_scale_pb2.Scale, _Mapping]] = ..., quality: _Optional[_Union[_common_pb2.PhotoQuality, _Mapping]] = ..., outline_supplied: _Optional[bool] = ..., overlay_jpeg: _Optional[bytes] = ..., software_version: _Optional[str] = ...) -> None: ...

class Wound(_message.Message):
    __slots__ = ("number", "bed", "surfaces", "undetermined_percent", "cut_off")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    BED_FIELD_NUMBER: _ClassVar[int]
    SURFACES_FIELD_NUMBER: _ClassVar[int]
    UNDETERMINED_PERCENT_FIELD_NUMBER: _ClassVar[int]
    CUT_OFF_FIELD_NUMBER: _ClassVar[int]
    number: int
    bed: Surface
    surfaces: _containers.RepeatedCompositeFieldContainer[Surface]
    undetermined_percent: float
    cut_off: bool
    def __init__(self, number: _Optional[int] = ..., bed: _Optional[_Union[Surface, _Mapping]] = ..., surfaces: _Optional[_Iterable[_Union[Surface, _Mapping]]] = ..., undetermined_percent: _Optional[float] = ..., cut_off: _Optional[bool] = ...) -> None: ...

class Surface(_message.Message):
    __slots__ = ("name", "evidence", "area_px", "area_cm2", "area_uncertainty_cm2", "perimeter_cm", "length_cm", "width_cm", "share_percent", "share_of", "confidence", "outline", "mask_png", "probability_png", "cut_off")
    NAME_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    AREA_PX_FIELD_NUMBER: _ClassVar[int]
    AREA_CM2_FIELD_NUMBER: _ClassVar[int]
    AREA_UNCERTAINTY_CM2_FIELD_NUMBER: _ClassVar[int]
    PERIMETER_CM_FIELD_NUMBER: _ClassVar[int]
    LENGTH_CM_FIELD_NUMBER: _ClassVar[int]
    WIDTH_CM_FIELD_NUMBER: _ClassVar[int]
    SHARE_PERCENT_FIELD_NUMBER: _ClassVar[int]
    SHARE_OF_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    MASK_PNG_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_PNG_FIELD_NUMBER: _ClassVar[int]
    CUT_OFF_FIELD_NUMBER: _ClassVar[int]
    name: str
    evidence: _common_pb2.Evidence
    area_px: float
    area_cm2: float
    area_uncertainty_cm2: float
    perimeter_cm: float
    length_cm: float
    width_cm: float
    share_percent: float
    share_of: Denominator
    confidence: float
    outline: _containers.RepeatedCompositeFieldContainer[_common_pb2.Polygon]
    mask_png: bytes
    probability_png: bytes
    cut_off: bool
    def __init__(self, name: _Optional[str] = ..., evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ..., area_px: _Optional[float] = ..., area_cm2: _Optional[float] = ..., area_uncertainty_cm2: _Optional[float] = ..., perimeter_cm: _Optional[float] = ..., length_cm: _Optional[float] = ..., width_cm: _Optional[float] = ..., share_percent: _Optional[float] = ..., share_of: _Optional[_Union[Denominator, str]] = ..., confidence: _Optional[float] = ..., outline: _Optional[_Iterable[_Union[_common_pb2.Polygon, _Mapping]]] = ..., mask_png: _Optional[bytes] = ..., probability_png: _Optional[bytes] = ..., cut_off: _Optional[bool] = ...) -> None: ...

class QuantifyStreamRequest(_message.Message):
    __slots__ = ("request",)
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    request: QuantifyRequest
    def __init__(self, request: _Optional[_Union[QuantifyRequest, _Mapping]] = ...) -> None: ...

class QuantifyStreamResponse(_message.Message):
    __slots__ = ("response", "refusal")
    RESPONSE_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    response: QuantifyResponse
    refusal: _common_pb2.Refusal
    def __init__(self, response: _Optional[_Union[QuantifyResponse, _Mapping]] = ..., refusal: _Optional[_Union[_common_pb2.Refusal, _Mapping]] = ...) -> None: ...
