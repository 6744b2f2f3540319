"""A manufacturer's own surfaces, on a stand-in for the networks that reads flat colours."""

import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from device.test_quantification import PAINT, SKIN, ColourReader, by_name, skin, two_wounds
from healing.test_fhir import coded, validated
from pictures import encoded, opened
from woundgauge.api.device import Device, describe
from woundgauge.api.quantification import quantify
from woundgauge.cli import main
from woundgauge.cli.batch import find_photos
from woundgauge.cli.output import as_dict
from woundgauge.cli.table import print_assessment
from woundgauge.geometry.scale import Scale
from woundgauge.inference.bundle import Bundle
from woundgauge.inference.manifest import Decisions, Manifest, Network
from woundgauge.quantification import assessment
from woundgauge.surfaces import SIGN_COLOURS, SURFACES
from woundgauge.v1 import common_pb2
from woundgauge.v1 import quantification_pb2 as pb

RED, RED_AND_DRY = (235, 120, 120), (235, 170, 170)
SIGNS = {"erythema": [RED, RED_AND_DRY], "dryness": [RED_AND_DRY], "hair_loss": []}


class SignReader(ColourReader):
    def __init__(self, everywhere=False):
        self.runs, self._everywhere = [], everywhere

    def run(self, model, pixels):
        self.runs.append(model)
        if model != "signs":
            return super().run(model, pixels)
        palette = np.array([RED, RED_AND_DRY, SKIN, *PAINT.values(), (0, 0, 0)])
        nearest = np.abs(pixels[0][..., None, :] - palette).sum(axis=3).argmin(axis=2)
        layers = [
            np.isin(nearest, [[RED, RED_AND_DRY].index(c) for c in s]) for s in SIGNS.values()
        ]
        layers = np.float32(layers) if not self._everywhere else np.ones_like(layers, np.float32)
        return np.stack([6 * cv2.GaussianBlur(layer, (0, 0), 1) - 3 for layer in layers])[None]


def manifest_with(signs=tuple(SIGNS), **fields):
    network = Network(file="x", sha256="", input_side=192, surfaces=SURFACES)
    return Manifest(
        outline=network,
        surface=network,
        signs=None if signs is None else network.model_copy(update={"surfaces": signs}),
        area_repeatability=0.1,
        recipe={},
        training_data=(),
        **fields,
    )


def device_with(manifest=None, backend=None):
    bundle = Bundle(manifest or manifest_with(), "digest", {}, frozenset({"erythema"}))
    return Device(bundle, backend or SignReader())


def ask(photo, device=None, **fields):
    photo = photo if isinstance(photo, bytes) else encoded(photo)
    return quantify(device or device_with(), pb.QuantifyRequest(photo=photo, **fields))


def pixels_of(file):
    return np.asarray(opened(file))


def reddened(photo):
    photo[360:560, 100:400] = RED
    photo[400:500, 150:350] = RED_AND_DRY
    return photo


def test_signs_are_measured_without_a_wound_and_may_overlap():
    reply = ask(reddened(skin()), scale={"mm_per_pixel": 0.1})
    red, dry, hair = reply.surfaces[-3:]
    assert reply.finding == pb.FINDING_NO_OPEN_WOUND_FOUND
    assert [red.area_cm2, dry.area_cm2, hair.area_cm2] == pytest.approx([6, 2, 0], rel=0.05)
    assert (red.share_percent, red.share_of) == (
        pytest.approx(12.5, rel=0.05),
        pb.DENOMINATOR_PHOTO,
    )
    assert len(red.outline) == 1 and 0.9 < red.confidence < 1 and not red.cut_off
    assert hair.HasField("share_percent") and not hair.HasField("confidence") and not hair.outline
    assert red.evidence == common_pb2.EVIDENCE_VERIFIED
    assert reply.summary.endswith(
        f"; erythema {red.area_cm2:.2f} cm²; dryness {dry.area_cm2:.2f} cm² (investigational)"
        "; hair_loss not seen (investigational)"
    )


def test_signs_change_no_wound_and_cost_a_bundle_without_them_nothing():
    photo, backend = reddened(two_wounds()), SignReader()
    plain, signed = ask(photo, device_with(manifest_with(None), backend)), ask(photo)
    assert "signs" not in backend.runs
    assert plain.wounds == signed.wounds and plain.surfaces[:] == signed.surfaces[:-3]
    assert "; dryness 4% of the photo (investigational);" in signed.summary
    assert [each.name for each in describe(device_with(), None).surfaces] == [*SURFACES, *SIGNS]


def test_a_sign_has_its_mask_score_map_and_colour():
    pictures = {f"include_{kind}": True for kind in ("masks", "probabilities", "overlay")}
    reply = ask(reddened(two_wounds()), **pictures)
    red = by_name(reply.surfaces)["erythema"]
    mask, scores = pixels_of(red.mask_png) > 0, pixels_of(red.probability_png) > 2**15
    assert mask[370:550, 110:390].all() and mask.sum() == pytest.approx(red.area_px, rel=0.01)
    assert (mask != scores).mean() < 0.002
    overlay = pixels_of(reply.overlay_jpeg)[:768].astype(int)
    drawn = [(np.abs(overlay - colour).sum(axis=2) < 40).sum() > 200 for colour in SIGN_COLOURS]
    assert drawn[:3] == [True, True, False]


def test_a_sign_at_the_edge_is_a_lower_bound():
    photo = skin()
    photo[:200, :300] = RED
    reply = ask(photo, scale={"mm_per_pixel": 0.1})
    assert by_name(reply.surfaces)["erythema"].cut_off and "erythema at least" in reply.summary


def test_a_sign_that_stays_under_its_peak_is_not_seen():
    manifest = manifest_with(decisions=Decisions(peaks={"erythema": 0.99}))
    red, dry, _ = ask(reddened(skin()), device_with(manifest)).surfaces[-3:]
    assert red.area_px == 0 < dry.area_px


def test_the_markers_paper_is_neither_sign_nor_denominator(phantom):
    device = device_with(backend=SignReader(everywhere=True))
    reply = ask(phantom.jpeg, device, scale={"marker_side_mm": 20}, include_masks=True)
    red = by_name(reply.surfaces)["erythema"]
    x, y = np.mean([(p.x, p.y) for p in reply.scale.marker_corners], axis=0).astype(int)
    assert not pixels_of(red.mask_png)[y, x] and red.share_percent == pytest.approx(100)


def test_a_sign_beyond_the_horizon_has_no_centimetres_and_the_wound_keeps_its_own(monkeypatch):
    horizon_at_row_530 = np.array([[1, 0, 0], [0, 1, 0], [0, -1 / 530, 1]])
    steep = Scale("marker", 1, horizon_at_row_530)
    monkeypatch.setattr(assessment, "scale_without_marker", lambda *_: steep)
    reply = ask(reddened(two_wounds()))
    red, dry, _ = reply.surfaces[-3:]
    assert red.area_px and not red.HasField("area_cm2") and dry.area_cm2 and reply.wound.area_cm2


def test_a_supplied_outline_keeps_the_signs_unless_the_gate_would_refuse_the_photo():
    photo = reddened(skin())
    outline = {
        "polygons": [{"points": [{"x": 120, "y": 380}, {"x": 300, "y": 380}, {"x": 300, "y": 540}]}]
    }
    assert ask(photo, outline=outline).surfaces[-3:] == ask(photo).surfaces[-3:]
    dark = ask(photo // 10, outline=outline)
    assert dark.quality.problem.reason == "PHOTO_TOO_DARK" and not dark.surfaces


def test_the_table_shows_signs_and_no_tissue_as_sought_without_a_wound(capsys):
    print_assessment("arm.jpg", ask(reddened(skin())))
    shown = capsys.readouterr().out
    assert "4% of photo" in shown and "Looked for and not seen: hair_loss\n" in shown


def test_fhir_has_each_sign_with_its_evidence():
    saved = json.dumps(as_dict(ask(reddened(skin()), scale={"mm_per_pixel": 0.1})))
    resources = validated(json.loads(CliRunner().invoke(main, ["fhir"], input=saved).stdout))
    (dry,), (hair,) = (coded(resources, f"sign-{name}-seen") for name in ("dryness", "hair-loss"))
    amounts = {c["valueQuantity"]["code"]: c["valueQuantity"]["value"] for c in dry["component"]}
    assert dry["valueBoolean"] and amounts == pytest.approx({"%": 4.17, "cm2": 2}, rel=0.05)
    assert dry["meta"]["tag"][0]["code"] == "investigational"
    assert hair["valueBoolean"] is False and "component" not in hair


def test_healing_takes_no_account_of_signs(local_client):
    def course(device):
        reply = ask(reddened(two_wounds()), device, scale={"mm_per_pixel": 0.1})
        visit = {"time": "2026-03-01", "earlier_reply": reply, "wound_number": 1}
        assessed = local_client.assess_healing(visits=[visit])
        return assessed.trend, assessed.advice

    assert course(device_with()) == course(device_with(manifest_with(None)))


def test_a_signs_mask_is_not_taken_for_a_photo(tmp_path):
    photo = skin()
    files = {"a.png": photo, "a.left.png": photo, "a.wound.png": photo[..., 0]}
    for name, pixels in (files | {"a.erythema.png": photo[..., 0]}).items():
        cv2.imwrite(str(tmp_path / name), pixels)
    assert [path.name for path in find_photos([tmp_path])] == ["a.left.png", "a.png"]


@pytest.mark.parametrize(
    "names", [["../up"], ["hair loss"], ["Edema"], ["a\n"], ["slough"], ["ulcer"], ["a", "a"], []]
)
def test_a_bundle_with_an_unusable_name_is_refused(names):
    with pytest.raises(ValidationError, match="name"):
        manifest_with(tuple(names))
