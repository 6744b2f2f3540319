from woundgauge.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ScaleSource(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCALE_SOURCE_UNSPECIFIED: _ClassVar[ScaleSource]
    SCALE_SOURCE_MARKER: _ClassVar[ScaleSource]
    SCALE_SOURCE_RULER: _ClassVar[ScaleSource]
    SCALE_SOURCE_MM_PER_PIXEL: _ClassVar[ScaleSource]
    SCALE_SOURCE_CAMERA_DISTANCE: _ClassVar[ScaleSource]
SCALE_SOURCE_UNSPECIFIED: ScaleSource
SCALE_SOURCE_MARKER: ScaleSource
SCALE_SOURCE_RULER: ScaleSource
SCALE_SOURCE_MM_PER_PIXEL: ScaleSource
SCALE_SOURCE_CAMERA_DISTANCE: ScaleSource

class ScaleHints(_message.Message):
    __slots__ = ("marker_side_mm", "ruler", "mm_per_pixel", "camera")
    MARKER_SIDE_MM_FIELD_NUMBER: _ClassVar[int]
    RULER_FIELD_NUMBER: _ClassVar[int]
    MM_PER_PIXEL_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    marker_side_mm: float
    ruler: Ruler
    mm_per_pixel: float
    camera: Camera
    def __init__(self, marker_side_mm: _Optional[float] = ..., ruler: _Optional[_Union[Ruler, _Mapping]] = ..., mm_per_pixel: _Optional[float] = ..., camera: _Optional[_Union[Camera, _Mapping]] = ...) -> None: ...

class Ruler(_message.Message):
    __slots__ = ("start", "end", "length_mm")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    LENGTH_MM_FIELD_NUMBER: _ClassVar[int]
    start: _common_pb2.Point
    end: _common_pb2.Point
    length_mm: float
    def __init__(self, start: _Optional[_Union[_common_pb2.Point, _Mapping]] = ..., end: _Optional[_Union[_common_pb2.Point, _Mapping]] = ..., length_mm: _Optional[float] = ...) -> None: ...

class Camera(_message.Message):
    __slots__ = ("distance_mm", "focal_length_mm", "sensor_width_mm", "equivalent_focal_length_mm")
    DISTANCE_MM_FIELD_NUMBER: _ClassVar[int]
    FOCAL_LENGTH_MM_FIELD_NUMBER: _ClassVar[int]
    SENSOR_WIDTH_MM_FIELD_NUMBER: _ClassVar[int]
    EQUIVALENT_FOCAL_LENGTH_MM_FIELD_NUMBER: _ClassVar[int]
    distance_mm: float
    focal_length_mm: float
    sensor_width_mm: float
    equivalent_focal_length_mm: float
    def __init__(self, distance_mm: _Optional[float] = ..., focal_length_mm: _Optional[float] = ..., sensor_width_mm: _Optional[float] = ..., equivalent_focal_length_mm: _Optional[float] = ...) -> None: ...

class Scale(_message.Message):
    __slots__ = ("source", "tilt_corrected", "mm_per_pixel", "pixel_to_mm", "marker_corners")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TILT_CORRECTED_FIELD_NUMBER: _ClassVar[int]
    MM_PER_PIXEL_FIELD_NUMBER: _ClassVar[int]
    PIXEL_TO_MM_FIELD_NUMBER: _ClassVar[int]
    MARKER_CORNERS_FIELD_NUMBER: _ClassVar[int]
    source: ScaleSource
    tilt_corrected: bool
    mm_per_pixel: float
    pixel_to_mm: _containers.RepeatedScalarFieldContainer[float]
    marker_corners: _containers.RepeatedCompositeFieldContainer[_common_pb2.Point]
    def __init__(self, source: _Optional[_Union[ScaleSource, str]] = ..., tilt_corrected: _Optional[bool] = ..., mm_per_pixel: _Optional[float] = ..., pixel_to_mm: _Optional[_Iterable[float]] = ..., marker_corners: _Optional[_Iterable[_Union[_common_pb2.Point, _Mapping]]] = ...) -> None: ...
