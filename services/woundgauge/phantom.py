"""A synthetic wound of known size beside a marker, seen through a pinhole camera."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image
from shapely import Polygon

from woundgauge.arrays import Floats, Mask, Points
from woundgauge.geometry.marker import marker_pattern
from woundgauge.geometry.raster import View
from woundgauge.geometry.scale import project
from woundgauge.geometry.shapes import paint

_SCENE = View(-120, -120, 240, 240, 1440, 1440)  # the skin's plane, in millimetres
_DISTANCE_MM, _FRAME_MM = 160, 150


@dataclass(frozen=True)
class Phantom:
    jpeg: bytes
    mask: Mask
    outline: Points  # in the photo's pixels
    area_cm2: float
    perimeter_cm: float
    marker_side_mm: float


def draw_phantom(
    tilt_degrees: float = 0,
    azimuth_degrees: float = 30,
    *,
    size: tuple[int, int] = (2016, 1512),
    wound_radius_mm: float = 15,
    marker_side_mm: float = 20,
    marker_distance_mm: float = 48,
    marker_turn_degrees: float = 15,
    blur_px: float = 0.8,
    seed: int = 0,
) -> Phantom:
    """The camera leans by `tilt_degrees` about an axis at `azimuth_degrees` in the skin's plane."""
    rng = np.random.default_rng(seed)
    angle = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    waves = np.sum([np.sin(k * angle + rng.uniform(0, 7)) * 0.22 / k**1.3 for k in range(2, 14)], 0)
    edge = wound_radius_mm * (1 + waves)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    wound = Polygon(edge := edge - (0.4 * marker_distance_mm, 0))
    camera = _camera(tilt_degrees, azimuth_degrees, size)
    texels_to_mm = _similarity(_SCENE.cell[0], 0, _SCENE.left, _SCENE.top)
    pixels = _photographed(_skin_and_wound(wound, rng), camera @ texels_to_mm, size)
    # Rendered from its own fine grid, so that its size is exact.
    paper = np.kron(marker_pattern(0), np.ones((96, 96), np.float32)) * 0.82 + 22
    layer = np.pad(np.dstack([paper, np.ones_like(paper)]), ((48, 48), (48, 48), (0, 0)))
    place = _similarity(marker_side_mm / 6 / 96, marker_turn_degrees, 0.6 * marker_distance_mm, 0)
    centred = _similarity(1, 0, -len(layer) / 2, -len(layer) / 2)
    marker = _photographed(layer, camera @ place @ centred, size)
    pixels = pixels * (1 - marker[..., 1:]) + marker[..., :1]
    pixels = cv2.GaussianBlur(pixels, (0, 0), blur_px)
    pixels += 2.5 * rng.standard_normal((*size[::-1], 1), dtype=np.float32)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=90)
    outline = project(camera, edge)
    mask = paint(Polygon(outline), View.whole(size)) > 0
    return Phantom(
        file.getvalue(), mask, outline, wound.area / 100, wound.length / 10, marker_side_mm
    )


def _similarity(scale: float, degrees: float, x: float, y: float) -> Floats:
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def _camera(tilt: float, azimuth: float, size: tuple[int, int]) -> Floats:
    """From millimetres on the skin to the photo's pixels."""
    axis = np.array([np.cos(np.radians(azimuth)), np.sin(np.radians(azimuth)), 0])
    rotation = cv2.Rodrigues(axis * np.radians(tilt))[0]
    lens = _similarity(max(size) * _DISTANCE_MM / _FRAME_MM, 0, size[0] / 2, size[1] / 2)
    return np.asarray(lens @ np.column_stack([rotation[:, :2], (0, 0, _DISTANCE_MM)]))


def _photographed(texture: Floats, texels_to_photo: Floats, size: tuple[int, int]) -> Floats:
    texels_per_pixel = 1 / np.sqrt(abs(np.linalg.det(texels_to_photo / texels_to_photo[2, 2])))
    if texels_per_pixel > 1.5:
        texture = cv2.GaussianBlur(texture, (0, 0), 0.5 * texels_per_pixel)
    centres = _similarity(1, 0, -0.5, -0.5) @ texels_to_photo @ _similarity(1, 0, 0.5, 0.5)
    return cv2.warpPerspective(texture, centres, size, borderMode=cv2.BORDER_REPLICATE)


def _skin_and_wound(wound: Polygon, rng: np.random.Generator) -> Floats:
    side = _SCENE.columns

    def noise(cells: int) -> Floats:
        coarse = rng.standard_normal((cells, cells), dtype=np.float32)
        return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)[..., None]

    def mix(below: Floats, colour: Floats | tuple[int, int, int], amount: Floats) -> Floats:
        return np.asarray(below + (np.array(colour, np.float32) - below) * amount.clip(0, 1))

    inside = paint(wound, _SCENE)
    away_mm, deep_mm = (
        cv2.distanceTransform(mask, cv2.DIST_L2, 3)[..., None] * np.float32(_SCENE.cell[0])
        for mask in (~inside, inside)
    )
    skin = np.array([205, 165, 140], np.float32) * (
        1 + 0.04 * noise(8) + 0.012 * noise(70) + 0.02 * noise(600)
    )
    skin = mix(skin, (195, 125, 115), (0.6 + 0.12 * noise(40)) * np.exp(-away_mm / 9))
    skin = mix(skin, (228, 190, 178), (0.8 + 0.2 * noise(120)) * np.exp(-away_mm / 1.5))
    bed = np.array([165, 52, 46], np.float32) * (
        1 + 0.08 * noise(40) + 0.07 * noise(150) + 0.05 * noise(400)
    )
    bed = mix(bed, (195, 150, 95), 0.6 * (noise(24) + 0.3 * noise(130) - 0.5))
    bed = mix(bed, (245, 215, 210), 0.8 * (noise(300) - 2))
    bed = mix(bed, (80, 22, 20), (0.75 + 0.15 * noise(60)) * np.exp(-deep_mm / 1.3))
    return mix(skin, bed, cv2.GaussianBlur(inside / np.float32(255), (0, 0), 1)[..., None])
