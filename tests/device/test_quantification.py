"""The pipeline's logic, on a stand-in for the networks that reads flat colours."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFilter

from pictures import encoded, iou, opened
from woundgauge import WoundgaugeError
from woundgauge.api.device import Device
from woundgauge.api.quantification import quantify
from woundgauge.inference.bundle import Bundle
from woundgauge.inference.manifest import Manifest, Network
from woundgauge.quantification.views import outline_view
from woundgauge.surfaces import BED_TISSUES, SURFACES
from woundgauge.v1 import common_pb2
from woundgauge.v1 import quantification_pb2 as pb

SKIN = (200, 150, 130)
PAINT = {"wound": (120, 30, 120), "granulation": (200, 20, 20), "slough": (220, 200, 40)}
PAINT["maceration"] = (250, 250, 250)


class ColourReader:
    name = "colours"

    def run(self, model, pixels):
        return np.stack([self._logits(picture) for picture in pixels])

    def _logits(self, picture):
        palette = np.array([*PAINT.values(), SKIN, (0, 0, 0)])
        nearest = np.abs(picture[..., None, :] - palette).sum(axis=3).argmin(axis=2)
        found = {name: nearest == index for index, name in enumerate(PAINT)} | {
            "wound": nearest < 3
        }
        layers = [found.get(name, nearest < 0).astype(np.float32) for name in SURFACES]
        return np.stack([12 * cv2.GaussianBlur(layer, (0, 0), 1) - 6 for layer in layers])


def ask(photo, verified=(), **fields):
    network = Network(file="x", sha256="", input_side=192, surfaces=SURFACES)
    manifest = Manifest(
        outline=network, surface=network, area_repeatability=0.1, recipe={}, training_data=()
    )
    device = Device(Bundle(manifest, "digest", {}, frozenset(verified)), ColourReader())
    return quantify(device, pb.QuantifyRequest(photo=encoded(photo), **fields))


def skin():
    grain = np.random.default_rng(0).integers(-4, 5, (600, 800, 1))
    return (np.array(SKIN) + grain).astype(np.uint8)


def two_wounds():
    photo = skin()
    photo[80:320, 80:320] = PAINT["maceration"]
    photo[100:300, 100:300] = PAINT["wound"]
    photo[100:200, 100:300] = PAINT["granulation"]
    photo[200:300, 100:200] = PAINT["slough"]
    photo[400:500, 720:] = PAINT["granulation"]
    return photo


def by_name(surfaces):
    return {surface.name: surface for surface in surfaces}


def test_each_wound_is_measured_and_the_totals_are_their_sum():
    reply = ask(two_wounds(), scale={"mm_per_pixel": 0.1})
    assert [w.bed.area_cm2 for w in reply.wounds] == pytest.approx([4, 0.8], rel=0.04)
    assert reply.wound.area_cm2 == pytest.approx(sum(w.bed.area_cm2 for w in reply.wounds))
    assert [w.cut_off for w in reply.wounds] == [False, True]
    assert "lower bound" in reply.summary
    assert not reply.wound.HasField("length_cm")


def test_a_small_photo_is_padded_for_the_outline_and_measured_in_place():
    assert outline_view((80, 60), 192).bounds == (-24, -18, 104, 78)
    photo = skin()[:70, :80]
    photo[20:50, 10:50] = PAINT["wound"]
    reply = ask(photo, include_masks=True)
    assert iou(np.asarray(opened(reply.wound.mask_png)) > 0, photo[..., 1] == 30) > 0.95


def test_the_beds_tissues_and_the_undetermined_rest_make_a_hundred():
    reply = ask(two_wounds())
    first = by_name(reply.wounds[0].surfaces)
    shares = (first["granulation"].share_percent, first["slough"].share_percent)
    assert shares == pytest.approx((50, 25), abs=2)
    for whole in (reply, *reply.wounds):
        tissues = [s.share_percent for s in whole.surfaces if s.share_of == pb.DENOMINATOR_BED]
        assert len(tissues) == len(BED_TISSUES)
        assert sum(tissues) + whole.undetermined_percent == pytest.approx(100)


def test_maceration_lies_around_its_own_wound_and_outside_its_area():
    first, second = (by_name(wound.surfaces)["maceration"] for wound in ask(two_wounds()).wounds)
    assert first.share_of == pb.DENOMINATOR_BED_AND_PERIWOUND
    assert first.share_percent == pytest.approx(100 * (1 - 200**2 / 240**2), abs=3)
    assert second.HasField("area_px") and second.area_px == 0


def test_masks_agree_with_the_areas_and_do_not_overlap():
    reply = ask(two_wounds(), include_masks=True)
    surfaces = by_name([reply.wound, *reply.surfaces])
    masks = {name: np.asarray(opened(s.mask_png)) == 255 for name, s in surfaces.items()}
    assert list(masks) == list(SURFACES)
    for name, mask in masks.items():
        assert mask.shape == (600, 800)
        edge = np.count_nonzero(np.diff(mask, axis=0)) + np.count_nonzero(np.diff(mask, axis=1))
        assert abs(mask.sum() - surfaces[name].area_px) <= edge / 2
    bed = masks.pop("wound")
    assert sum(masks.values()).max() == 1
    assert not (masks["granulation"] & ~bed).any() and not (masks["maceration"] & bed).any()


def test_score_maps_are_high_where_the_masks_are():
    reply = ask(two_wounds(), include_masks=True, include_probabilities=True)
    for surface in (reply.wound, by_name(reply.surfaces)["slough"]):
        high = np.asarray(opened(surface.probability_png)) > 32767
        assert iou(high, np.asarray(opened(surface.mask_png)) > 0) > 0.95


def test_each_surface_says_whether_it_is_verified():
    reply = ask(two_wounds(), verified=["wound", "slough"])
    verified = {
        s.name for s in (reply.wound, *reply.surfaces) if s.evidence == common_pb2.EVIDENCE_VERIFIED
    }
    assert verified == {"wound", "slough"}
    assert by_name(reply.surfaces)["bone"].evidence == common_pb2.EVIDENCE_INVESTIGATIONAL


def test_healthy_skin_has_no_open_wound_and_no_shares():
    reply = ask(skin(), include_masks=True, include_overlay=True, scale={"mm_per_pixel": 0.1})
    assert reply.finding == pb.FINDING_NO_OPEN_WOUND_FOUND
    assert reply.summary.startswith("no open wound found")
    assert opened(reply.wound.mask_png).getextrema() == (0, 0)
    assert not any(surface.HasField("share_percent") for surface in reply.surfaces)
    assert not reply.HasField("undetermined_percent")
    assert not reply.wound.HasField("length_cm")


def test_forty_wounds_are_all_found():
    photo = skin()
    for row, column in np.ndindex(5, 8):
        cv2.circle(photo, (50 + 100 * column, 60 + 120 * row), 16, PAINT["granulation"], -1)
    shares = [by_name(w.surfaces)["granulation"].share_percent for w in ask(photo).wounds]
    assert len(shares) == 40 and min(shares) > 80


@pytest.mark.parametrize("value", [1, 255])
def test_a_supplied_mask_replaces_the_outline_and_the_reply_says_so(value):
    mask = np.zeros((600, 800), np.uint8)
    mask[100:200, 100:300] = value
    reply = ask(two_wounds(), outline={"mask_png": encoded(mask)}, include_masks=True)
    assert reply.outline_supplied
    assert reply.wound.evidence == common_pb2.EVIDENCE_CALLER_SUPPLIED
    assert reply.wound.area_px == pytest.approx(20000, rel=0.002)
    assert ((np.asarray(opened(reply.wound.mask_png)) > 0) == (mask > 0)).all()
    assert by_name(reply.surfaces)["granulation"].share_percent > 95


def test_a_palette_mask_is_read_by_its_colours():
    mask = Image.new("P", (800, 600), 1)
    mask.putpalette([255, 255, 255, 0, 0, 0])
    mask.paste(0, (100, 100, 200, 200))
    reply = ask(skin(), outline={"mask_png": encoded(mask)})
    assert reply.wound.area_px == pytest.approx(10000, abs=1)


def test_a_striped_mask_is_refused_before_it_is_traced(monkeypatch):
    mask = np.zeros((600, 800), np.uint8)
    mask[::2] = 255
    monkeypatch.setattr("woundgauge.quantification.supplied.trace", None)
    with pytest.raises(WoundgaugeError, match="parts or"):
        ask(skin(), outline={"mask_png": encoded(mask)})


def test_a_replys_outline_can_be_sent_back():
    first = ask(two_wounds())
    polygons = [polygon for wound in first.wounds for polygon in wound.bed.outline]
    second = ask(two_wounds(), outline={"polygons": polygons})
    assert second.wound.area_px == pytest.approx(first.wound.area_px, rel=1e-3)


BLACK = np.array([0, 0, 0, 255], np.uint8)


def triangle(*points):
    return {"polygons": [{"points": [{"x": x, "y": y} for x, y in points]}]}


@pytest.mark.parametrize(
    ("outline", "cause"),
    [
        ({}, "either"),
        (triangle((0, 0), (9, 9)), "three points"),
        (triangle((0, 0), (900, 0), (9, 9)), "outside"),
        (triangle((0, 0), (np.nan, 0), (9, 9)), "outside"),
        (triangle((0.1, 0.1), (0.9, 0.1), (0.5, 0.9)), "in pixels"),
        ({"mask_png": encoded(np.zeros((800, 600), np.uint8))}, "600 x 800"),
        ({"mask_png": encoded(two_wounds())}, "more than two values"),
        (triangle(*np.random.default_rng(0).uniform(0, 600, (3000, 2))), "crosses itself"),
        ({"mask_png": encoded(np.tri(600, 800, dtype=np.uint8)[..., None] * BLACK)}, "in black"),
        ({"mask_png": b"text"}, "mask_png"),
    ],
)
def test_a_bad_outline_is_refused_with_its_cause(outline, cause):
    with pytest.raises(WoundgaugeError, match=cause) as caught:
        ask(skin(), outline=outline)
    assert caught.value.reason == "OUTLINE_INVALID"


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda p: p.resize((84, 63)), "PHOTO_TOO_SMALL"),
        (lambda p: p.resize((3000, 1)), "PHOTO_TOO_SMALL"),
        (lambda p: p.point(lambda v: v // 12), "PHOTO_TOO_DARK"),
        (lambda p: p.point(lambda v: v * 3 + 60), "PHOTO_TOO_BRIGHT"),
        (lambda p: p.convert("L"), "PHOTO_SHOWS_NO_SKIN"),
        (lambda p: p.filter(ImageFilter.GaussianBlur(30)), "PHOTO_TOO_BLURRED"),
    ],
)
def test_a_hopeless_photo_gets_advice_and_no_measurement(phantom, spoil, reason):
    with pytest.raises(WoundgaugeError) as caught:
        ask(spoil(opened(phantom.jpeg)))
    assert (caught.value.code, caught.value.reason) == ("INVALID_ARGUMENT", reason)


def test_a_supplied_outline_on_a_hopeless_photo_gets_a_size_but_no_tissues():
    reply = ask(skin() // 20, outline=triangle((0, 0), (100, 0), (0, 100)))
    assert reply.wound.area_px == 5000
    assert reply.quality.problem.reason == "PHOTO_TOO_DARK"
    assert not reply.surfaces
