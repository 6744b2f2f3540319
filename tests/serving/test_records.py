"""The audit log and the metrics."""

import hashlib
import io

import grpc
import httpx2
from PIL import Image

from serving.support import logged, metric, post_photo, refusal, small_photo, wait_until
from woundgauge import Client, WoundgaugeError
from woundgauge.api.contract import METHODS
from woundgauge.api.serving.keys import add_key
from woundgauge.process import running_server
from woundgauge.v1 import quantification_pb2 as pb

PRIVATE = "Jane-Doe-1957"


def digest(photo):
    return hashlib.sha256(photo).hexdigest()


def test_each_call_has_one_record_on_either_transport(serve):
    running, photo = serve(), small_photo()
    reply = running.client.quantify(photo)
    wait_until(lambda: running.calls)
    refused = post_photo(running.page_url, b"no picture")
    wait_until(lambda: len(running.calls) == 2)
    names = ("transport", "method", "request_id", "photo_digests", "outcome", "reason")
    assert [tuple(call[name] for name in names) for call in running.calls] == [
        ("grpc", "Quantify", reply.request_id, [digest(photo)], "OK", ""),
        (
            *("http", "Quantify", refused.headers["x-request-id"], [digest(b"no picture")]),
            *("INVALID_ARGUMENT", "PHOTO_UNSUPPORTED"),
        ),
    ]
    assert {call["bundle_digest"] for call in running.calls} == {reply.bundle_digest}


def test_a_stream_has_a_record_for_each_photo_and_one_for_itself(serve):
    running, photos = serve(), [small_photo(0), b"no picture", small_photo(1)]
    items = [pb.QuantifyStreamRequest(request={"photo": p}).SerializeToString() for p in photos]
    with grpc.insecure_channel(running.address) as channel:
        assert len([*channel.stream_stream(METHODS["QuantifyStream"].path)(iter(items))]) == 3
    assert [call["photo_digests"] for call in running.calls] == [*([digest(p)] for p in photos), []]


def test_a_fault_tells_neither_the_caller_nor_the_log_what_it_quoted(serve):
    running = serve()
    running.backend.failure = ValueError(PRIVATE)
    assert refusal(running.client.quantify, small_photo()) == ("INTERNAL", "INTERNAL")
    reply = post_photo(running.page_url, small_photo())
    wait_until(lambda: len(running.calls) == 2)
    assert reply.status_code == 500
    assert PRIVATE not in reply.text + str(running.calls)
    assert all(call["fault"].startswith("ValueError at conftest.py:") for call in running.calls)


def test_no_exif_field_clinical_value_or_secret_reaches_the_log_or_an_error(tmp_path):
    key, exif, file = add_key(tmp_path, "clinic"), Image.Exif(), io.BytesIO()
    exif[0x013B] = exif[0x010E] = PRIVATE  # artist, description
    Image.open(io.BytesIO(small_photo())).save(file, "JPEG", exif=exif, quality=95)
    photo, errors = file.getvalue(), []
    visit = {"time": "2026-03-07", "photo": photo, "clinical": {"temperature_celsius": 38.765}}
    with running_server("--keys", str(tmp_path), "--web", "0") as server:
        with Client(server.address, api_key=key) as client:
            client.assess_healing(visits=[visit])
            for call in (
                lambda: client.quantify(photo[:2000]),
                lambda: client.quantify(bytes(128) + b"DICM" + PRIVATE.encode() * 20),
                lambda: client.quantify(photo, request_id=f"{PRIVATE} ?"),
                lambda: client.assess_healing(visits=[visit | {"time": PRIVATE}]),
                lambda: client.assess_healing(
                    visits=[visit | {"clinical": {"temperature_celsius": 138.765}}]
                ),
                Client(server.address, api_key=f"{key}x").describe,
            ):
                try:
                    call()
                except WoundgaugeError as error:
                    errors.append(f"{error.message} {error.metadata}")
        httpx2.get(f"{server.page_url}{PRIVATE}?key={key}", auth=("", key))
        wait_until(lambda: len(logged(server)) == 8)
        assert logged(server)[0]["photo_digests"] == [digest(photo)]
        said = server.log.read_text() + "".join(errors)
    assert len(errors) == 6
    for private in (PRIVATE, key.split(".")[1], "8.765,", "38.765 ", "2026-03-07"):
        assert private not in said


def test_metrics_give_each_stage_and_the_refused_photos(serve):
    running = serve()
    running.client.quantify(small_photo())
    refusal(running.client.quantify, b"")
    refusal(running.client.quantify, small_photo()[:900])
    for outcome in ("accepted", "PHOTO_EMPTY", "PHOTO_TRUNCATED"):
        assert metric(running.metrics_url, f'woundgauge_photos_total{{outcome="{outcome}"}}') == 1
    stages = ("total", "receive", "queue", "prepare", "outline", "surface", "measure", "reply")
    name = 'woundgauge_stage_seconds_sum{{method="Quantify",stage="{}"}}'
    total, *parts = (metric(running.metrics_url, name.format(stage)) for stage in stages)
    assert all(part > 0 for part in parts)
    assert abs(total - sum(parts)) < 1e-6
