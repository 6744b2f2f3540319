"""Between the shared messages and the device's own types."""

import numpy as np
from shapely import MultiPolygon

from woundgauge.api.refusals import refusal_message
from woundgauge.arrays import Points
from woundgauge.geometry.shapes import ring_points
from woundgauge.photo import Photo
from woundgauge.photo.quality import Quality
from woundgauge.v1 import common_pb2


def point_messages(points: Points) -> list[common_pb2.Point]:
    return [common_pb2.Point(x=x, y=y) for x, y in points.round(2).tolist()]


def polygon_messages(shape: MultiPolygon) -> list[common_pb2.Polygon]:
    polygons = []
    for part in shape.geoms:
        shell, *holes = (point_messages(ring[:-1]) for ring in ring_points(part))
        rings = [common_pb2.Ring(points=hole) for hole in holes]
        polygons.append(common_pb2.Polygon(points=shell, holes=rings))
    return polygons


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
