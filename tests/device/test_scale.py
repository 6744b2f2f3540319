import math

import numpy as np
import pytest
from PIL import ExifTags, Image

from pictures import encoded, opened
from woundgauge import WoundgaugeError
from woundgauge.geometry.marker import marker_pattern
from woundgauge.phantom import draw_phantom
from woundgauge.v1 import scale_pb2


def polygon(points):
    return {"polygons": [{"points": [{"x": x, "y": y} for x, y in points]}]}


BOX = polygon([(100, 100), (400, 100), (400, 200), (100, 200)])  # 300 x 100


def with_exif(phantom, size=(1200, 900), **tags):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[k]: v for k, v in tags.items()})
    return encoded(opened(phantom.jpeg).resize(size), "JPEG", exif=exif)


def reason(client, photo, **fields):
    with pytest.raises(WoundgaugeError) as caught:
        client.quantify(photo, **fields)
    assert caught.value.code == "INVALID_ARGUMENT"
    return caught.value.reason


@pytest.mark.parametrize(
    "scene",
    [
        {"tilt_degrees": 0},
        {"tilt_degrees": 15, "azimuth_degrees": 200, "marker_turn_degrees": 130},
        {"tilt_degrees": 30, "azimuth_degrees": 0, "blur_px": 2},
        {"tilt_degrees": 30, "azimuth_degrees": 90, "marker_distance_mm": 85},
        {"tilt_degrees": 30, "azimuth_degrees": 270, "marker_side_mm": 12},
        {
            "tilt_degrees": 10,
            "marker_side_mm": 45,
            "marker_turn_degrees": 45,
            "marker_distance_mm": 65,
        },
    ],
)
def test_a_marker_gives_the_area_within_two_percent(local_client, scene):
    truth = draw_phantom(size=(1600, 1200), **scene)
    reply = local_client.quantify(
        truth.jpeg,
        scale={"marker_side_mm": truth.marker_side_mm},
        outline={"mask_png": encoded(truth.mask)},
    )
    assert reply.wound.area_cm2 == pytest.approx(truth.area_cm2, rel=0.02)
    assert reply.wound.perimeter_cm == pytest.approx(truth.perimeter_cm, rel=0.02)
    assert 0 < reply.wound.area_uncertainty_cm2 < 0.1 * truth.area_cm2
    assert reply.scale.tilt_corrected


def test_the_marker_is_never_wound(local_client, phantom):
    everything = polygon([(0, 0), (1200, 0), (1200, 900), (0, 900)])
    reply = local_client.quantify(
        phantom.jpeg, scale={"marker_side_mm": 20}, outline=everything, include_masks=True
    )
    mask = opened(reply.wound.mask_png)
    assert [mask.getpixel((int(c.x), int(c.y))) for c in reply.scale.marker_corners] == [0] * 4
    assert mask.getpixel((5, 5)) == 255


def test_a_missing_marker_is_an_error_even_with_another_scale(local_client, phantom):
    left_half = encoded(opened(phantom.jpeg).crop((0, 0, 650, 900)))
    scale = {"marker_side_mm": 20, "mm_per_pixel": 0.1}
    assert reason(local_client, left_half, scale=scale) == "MARKER_NOT_FOUND"


def test_markers_of_two_sizes_are_refused(local_client, phantom):
    picture = opened(phantom.jpeg)
    picture.paste(Image.fromarray(np.kron(marker_pattern(7), np.ones((9, 9), np.uint8))), (30, 30))
    scale = {"marker_side_mm": 20}
    assert reason(local_client, encoded(picture), scale=scale) == "MARKER_AMBIGUOUS"


def test_no_scale_gives_no_centimetres(local_client, phantom):
    reply = local_client.quantify(phantom.jpeg, outline=BOX)
    assert reply.wound.area_px == 30000
    assert not reply.HasField("scale")
    assert not [field.name for field, _ in reply.wound.ListFields() if "_cm" in field.name]


def test_mm_per_pixel_gives_every_size(local_client, phantom):
    diamond = polygon([(100, 300), (300, 250), (500, 300), (300, 350)])
    reply = local_client.quantify(phantom.jpeg, outline=diamond, scale={"mm_per_pixel": 0.1})
    bed = reply.wounds[0].bed
    sizes = (bed.area_cm2, bed.length_cm, bed.width_cm, bed.perimeter_cm)
    assert sizes == pytest.approx((2, 4, 1, 4 * math.hypot(2, 0.5)))
    assert reply.scale.HasField("tilt_corrected") and not reply.scale.tilt_corrected


def test_a_ruler_is_preferred_to_mm_per_pixel(local_client, phantom):
    ruler = {"start": {"x": 0, "y": 0}, "end": {"x": 300, "y": 400}, "length_mm": 50}
    scale = {"ruler": ruler, "mm_per_pixel": 1}
    reply = local_client.quantify(phantom.jpeg, outline=BOX, scale=scale)
    assert reply.scale.source == scale_pb2.SCALE_SOURCE_RULER
    assert reply.wound.area_cm2 == pytest.approx(3)
    assert 0 < reply.wound.area_uncertainty_cm2 < 0.2


@pytest.mark.parametrize("size", [(1200, 800), (800, 1200)])
@pytest.mark.parametrize("distance", [200, 400])
def test_area_grows_with_the_square_of_the_distance(local_client, phantom, size, distance):
    photo = with_exif(phantom, size, FocalLengthIn35mmFilm=30)
    reply = local_client.quantify(photo, outline=BOX, scale={"camera": {"distance_mm": distance}})
    frame_mm = distance * 36 / 30
    assert reply.wound.area_cm2 == pytest.approx(30000 * (frame_mm / 1200) ** 2 / 100)


def test_a_sensor_width_goes_with_the_true_focal_length(local_client, phantom):
    camera = {"distance_mm": 200, "sensor_width_mm": 6}
    reply = local_client.quantify(with_exif(phantom, FocalLength=5.0), scale={"camera": camera})
    assert reply.scale.mm_per_pixel == pytest.approx(0.2)


@pytest.mark.parametrize(
    "tags",
    [
        {},
        {"FocalLength": 5.0},
        {"FocalLengthIn35mmFilm": 0},
        {"FocalLengthIn35mmFilm": 26, "DigitalZoomRatio": 2.0},
        {"FocalLengthIn35mmFilm": 26, "size": (900, 900)},
    ],
)
def test_a_distance_without_a_sure_angle_of_view_is_refused(local_client, phantom, tags):
    scale = {"camera": {"distance_mm": 200}}
    assert reason(local_client, with_exif(phantom, **tags), scale=scale) == "CAMERA_UNKNOWN"


@pytest.mark.parametrize(
    ("size", "optics"),
    [((900, 900), {"sensor_width_mm": 6}), ((1200, 900), {"focal_length_mm": 20})],
)
def test_optics_that_would_mislead_are_refused(local_client, phantom, size, optics):
    photo = with_exif(phantom, size, FocalLength=5.0, FocalLengthIn35mmFilm=26)
    scale = {"camera": {"distance_mm": 200, **optics}}
    assert reason(local_client, photo, scale=scale) == "CAMERA_UNKNOWN"


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        ({"mm_per_pixel": 0}, "FIELD_INVALID"),
        ({"mm_per_pixel": math.nan}, "FIELD_INVALID"),
        ({"marker_side_mm": 2}, "FIELD_INVALID"),
        ({"camera": {"distance_mm": 0.3}}, "FIELD_INVALID"),
        ({"ruler": {"length_mm": 10}}, "FIELD_INVALID"),
        ({"ruler": {"start": {}, "end": {"x": 0.5}, "length_mm": 10}}, "RULER_INVALID"),
        ({"ruler": {"start": {}, "end": {"y": 1000}, "length_mm": 10}}, "RULER_INVALID"),
    ],
)
def test_an_impossible_scale_is_refused(local_client, phantom, scale, expected):
    assert reason(local_client, phantom.jpeg, scale=scale) == expected
