"""A short fuzz run, and what longer ones have found."""

import httpx2
import pytest

from serving import fuzz
from serving.annotation_samples import SAMPLES
from serving.support import refusal
from woundgauge.api.contract import METHODS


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
