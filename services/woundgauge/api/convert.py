"""Between the shared messages and the device's own types."""

import numpy as np
from google.protobuf.internal.containers import RepeatedCompositeFieldContainer
from shapely import MultiPolygon

from woundgauge.api.refusals import refusal_message
from woundgauge.arrays import Points
from woundgauge.geometry.shapes import ring_points
from woundgauge.photo import Photo
from woundgauge.photo.quality import Quality
from woundgauge.v1 import common_pb2
from woundgauge.v1.quantification_pb2 import Surface


def add_points(field: RepeatedCompositeFieldContainer[common_pb2.Point], points: Points) -> None:
    """In place, which is three times as fast as making messages and copying them."""
    for x, y in points.round(2).tolist():
        point = field.add()
        point.x, point.y = x, y


def add_outline(surface: Surface, shape: MultiPolygon) -> None:
    for part in shape.geoms:
        polygon, (shell, *holes) = surface.outline.add(), ring_points(part)
        add_points(polygon.points, shell[:-1])
        for hole in holes:
            add_points(polygon.holes.add().points, hole[:-1])


def polygon_rings(polygon: common_pb2.Polygon) -> list[Points]:
    """The outer edge, then the holes."""
    rings = [polygon.points, *(hole.points for hole in polygon.holes)]
    return [np.array([(point.x, point.y) for point in ring]).reshape(-1, 2) for ring in rings]


def quality_message(photo: Photo, quality: Quality) -> common_pb2.PhotoQuality:
    return common_pb2.PhotoQuality(
        width_px=photo.width,
        height_px=photo.height,
        sharpness=round(quality.sharpness, 3),
        brightness=round(quality.brightness, 3),
        skin_percent=round(quality.skin_percent, 1),
        problem=refusal_message(quality.problem) if quality.problem else None,
    )
