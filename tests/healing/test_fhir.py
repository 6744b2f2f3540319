import json
import re

import pytest
from fhir.resources.R4B.bundle import Bundle as TypedBundle
from fhirclient.models.bundle import Bundle as R4Bundle

from woundgauge import WoundgaugeError
from woundgauge.v1 import common_pb2, dfu_pb2
from woundgauge.v1.quantification_pb2 import QuantifyResponse
from woundgauge_verification.protocols.visits import made_up_reply

COURSE = (
    "aetiology=venous photo.area=16 photo.slough=80 photo.bundle=older;"
    "day=14 photo.area=9 photo.granulation=60 photo.epithelial=9;"
    "time=2025-01-29T09:30+01:00 photo.area=4 photo.necrosis=60 photo.tissues=investigational "
    "pus=true perfusion=adequate site=leg exudate=none head_direction_degrees=0"
)


def validated(bundle):
    """fhirclient knows R4's elements; fhir.resources, which has only R4B, their formats."""
    R4Bundle(bundle, strict=True)
    TypedBundle.model_validate(bundle)
    text = json.dumps(bundle)
    targets = {entry["fullUrl"] for entry in bundle["entry"]}
    assert set(re.findall(r'"reference": "(urn:[^"]+)"', text)) <= targets
    assert not re.search(r': (null|""|\[\]|\{\})', text)
    resources = [entry["resource"] for entry in bundle["entry"]]
    assert {each.get("status") for each in resources} == {"preliminary", None}
    return resources


def coded(resources, code):
    return [r for r in resources if "code" in r and r["code"]["coding"][0]["code"] == code]


def test_the_validators_reject_a_bundle_with_a_wrong_element(local_client, assess):
    bundle = local_client.export_fhir(assess("area_cm2=4"))
    bundle["entry"][0]["resource"]["verdict"] = "improving"
    for validate in (R4Bundle, TypedBundle.model_validate):
        with pytest.raises(Exception, match="verdict"):
            validate(bundle)


def test_a_course_has_its_sizes_tissues_trend_and_devices(local_client, assess):
    resources = validated(local_client.export_fhir(assess(COURSE), subject="Patient/7"))
    report = resources[0]
    assert report["conclusionCode"][0]["coding"][0]["code"] == "390771008"
    assert report["conclusion"].startswith("Prompt review.")
    areas = coded(resources, "89260-4")
    assert [area["valueQuantity"]["value"] for area in areas] == [16, 9, 4]
    assert areas[2]["effectiveDateTime"] == "2025-01-29T09:30:00+01:00"
    assert all(area["subject"] == {"reference": "Patient/7"} for area in areas)
    assert areas[0]["device"] != areas[1]["device"] == areas[2]["device"]
    tissues = {
        each["valueCodeableConcept"]["coding"][0]["code"]: (
            each["component"][0]["valueQuantity"]["value"],
            "note" in each,
        )
        for each in coded(resources, "72371-8")
    }
    assert tissues == {"449746002": (80, False), "225541009": (60, False), "421306004": (60, True)}
    assert "dataAbsentReason" in coded(resources, "push")[-1]
    assert coded(resources, "provisional-push")[0]["valueInteger"] == 10
    assert len(coded(resources, "89253-9")[0]["component"]) == 4


@pytest.mark.parametrize(
    "course",
    [
        "closed=true exudate=none",
        "photo.wounds=0",
        "photo.scale=none",
        "length_cm=3 width_cm=2; day=9 closed=true",
    ],
)
def test_sparse_courses_validate_and_invent_no_area(local_client, assess, course):
    assert not coded(validated(local_client.export_fhir(assess(course))), "89260-4")


def test_a_cut_off_size_is_a_lower_bound(local_client, assess):
    [area] = coded(validated(local_client.export_fhir(assess("photo.cut_off=true"))), "89260-4")
    assert area["valueQuantity"]["comparator"] == ">="


def test_a_quantification_has_a_panel_for_each_wound(local_client, phantom):
    real = local_client.quantify(phantom.jpeg, scale={"marker_side_mm": 20})
    assert coded(validated(local_client.export_fhir(real, time="2025-01-01")), "89260-4")
    real.ClearField("wounds")
    real.wounds.extend(QuantifyResponse(**made_up_reply(wounds=2, maceration=5, callus=5)).wounds)
    resources = validated(local_client.export_fhir(real))
    assert [area["valueQuantity"]["value"] for area in coded(resources, "89260-4")] == [6, 3]
    assert len(coded(resources, "periwound-finding")) == 4
    assert not coded(resources, "72371-8")


def test_a_classification_validates(local_client):
    reply = dfu_pb2.ClassifyResponse(
        software_version="1",
        bundle_digest="made-up",
        finding=dfu_pb2.ULCER_FINDING_NO_ULCER_SEEN,
        summary="no ulcer seen",
        ulcer_probability=0,
        evidence=common_pb2.EVIDENCE_INVESTIGATIONAL,
    )
    [seen] = coded(validated(local_client.export_fhir(reply)), "ulcer-seen")
    assert seen["valueBoolean"] is False


@pytest.mark.parametrize(
    ("fields", "named"),
    [({"subject": "Jane Doe"}, "subject"), ({"time": "yesterday"}, "time"), ({}, "quantification")],
)
def test_a_bad_export_is_refused_by_name(local_client, fields, named):
    with pytest.raises(WoundgaugeError, match=f"^{named}: "):
        local_client.export_fhir(QuantifyResponse(), **fields)
