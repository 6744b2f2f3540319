"""A short fuzz run, and what longer ones have found."""

import copy
import re

import httpx2
import numpy as np
import pytest
from pycocotools import mask

from serving import fuzz
from serving.annotation_samples import SAMPLES, SIZE
from serving.support import refusal
from woundgauge.api.contract import METHODS
from woundgauge.api.web.wire import parse_request
from woundgauge_verification.files import FileError


@pytest.mark.parametrize("name", SAMPLES)
def test_the_undamaged_annotations_hold_a_wound(name):
    (labels,) = fuzz.read_annotations(name, fuzz.sample_bytes(SAMPLES[name]))
    assert labels["wound"].present.any()


def test_the_undamaged_requests_are_answered():
    assert all(fuzz.answer(*request).ByteSize() for request in fuzz.requests())


def test_damaged_input_gets_an_answer_or_a_refusal():
    for seed in range(200):
        fuzz.run_case(seed)


def test_xml_that_names_an_unknown_encoding_is_refused():
    content = SAMPLES["cvat.xml"].replace("utf-8", "utf-inf").encode()
    assert refusal(fuzz.read_annotations, "cvat.xml", content)[1] == "FILE_UNUSABLE"


def test_a_circle_far_larger_than_its_photo_is_refused_before_it_is_painted():
    circle = {"label": "wound", "shape_type": "circle", "points": [[5, 5], [1e5, 5]]}
    content = fuzz.sample_bytes(SAMPLES["labelme.json"] | {"shapes": [circle]})
    assert refusal(fuzz.read_annotations, "labelme.json", content)[1] == "FILE_UNUSABLE"


@pytest.mark.parametrize(
    "body",
    [rb'{"\ud800": 1}', rb'{"aetiology": "\ud800"}', rb'{"visits": [{"site": {"\ud800": 1}}]}'],
)
def test_json_with_half_a_character_is_refused(serve, body):
    url = serve().page_url + METHODS["AssessHealing"].path[1:]
    reply = httpx2.post(url, content=body, headers={"content-type": "application/json"})
    assert reply.status_code == 400


@pytest.mark.parametrize(
    "body", [rb'{"visits": {"time": 1}}', rb'{"visits": [{"by_hand": ["\ud800"]}]}']
)
def test_json_with_a_list_and_a_set_of_fields_swapped_is_refused(body):
    kind = METHODS["AssessHealing"].request
    assert refusal(parse_request, kind, bytearray(body))[1] == "FIELD_INVALID"


@pytest.mark.parametrize("areas", [(9, 7, 5e-324), (5e-324, 9, 7)])
def test_a_size_by_hand_that_is_nearly_nothing_is_refused(local_client, areas):
    days = zip((1, 15, 29), areas, strict=True)
    visits = [{"time": f"2026-03-{day:02}", "by_hand": {"area_cm2": area}} for day, area in days]
    assert refusal(local_client.assess_healing, visits=visits)[1] == "FIELD_INVALID"


def test_a_brush_stroke_that_is_a_number_is_not_taken_for_that_many_bytes():
    good = fuzz.sample_bytes(SAMPLES["label_studio.json"])
    with pytest.raises(FileError, match="iterable"):
        fuzz.read_annotations("label_studio.json", re.sub(rb'"rle": \[.*?]', b'"rle": 99', good))


def coco_mask(code):
    export = copy.deepcopy(SAMPLES["coco.json"])
    export["annotations"][1:] = []
    export["annotations"][0]["segmentation"] = {"size": SIZE[::-1], "counts": code}
    return fuzz.read_annotations("coco.json", fuzz.sample_bytes(export))[0]["wound"].present


@pytest.mark.parametrize("code", ["f9:F6\x8a\x8400000\xfb0000\xff\x15\0\xffR9", "f9:d", "", "O"])
def test_a_damaged_coco_mask_is_refused_and_corrupts_no_memory(code):
    assert refusal(coco_mask, code)[1] == "FILE_UNUSABLE"


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99, 1])
def test_a_sound_coco_mask_reads_as_pycocotools_wrote_it(share):
    drawn = np.random.default_rng(0).random(SIZE[::-1]) < share
    code = mask.encode(np.asfortranarray(drawn, np.uint8))["counts"].decode()
    assert (coco_mask(code) == drawn).all()
