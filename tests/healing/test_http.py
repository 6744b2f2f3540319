import base64

import httpx2
import pytest
from google.protobuf.json_format import MessageToDict
from starlette.testclient import TestClient

from woundgauge import Client
from woundgauge.api.contract import METHODS
from woundgauge.api.web import create_app, wire
from woundgauge.errors import LimitError, UnavailableError, WoundgaugeError

HEAL = METHODS["AssessHealing"].path
JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def http(web_server):
    with httpx2.Client(base_url=web_server.page_url, trust_env=False, timeout=60) as client:
        yield client


def stand_in(call=lambda name, request, _: METHODS[name].response(), **options):
    return TestClient(create_app(call, **options), base_url="http://localhost:8080")


def visit(**fields):
    return {"visits": [{"time": "2025-01-01", **fields}]}


def test_json_gives_what_grpc_gives(http, web_server, phantom):
    fields = {"scale": {"marker_side_mm": 20}, "request_id": "same"}
    photo = base64.b64encode(phantom.jpeg).decode()
    response = http.post(METHODS["Quantify"].path, json={"photo": photo, **fields})
    with Client(web_server.address) as client:
        expected = client.quantify(phantom.jpeg, **fields)
    assert response.json() == MessageToDict(expected, preserving_proto_field_name=True)
    assert response.headers["cache-control"] == "no-store"
    healing = http.post(HEAL, json=visit(earlier_reply=response.json(), wound_number=1)).json()
    assert healing["visits"][0]["size"]["area_cm2"] == expected.wounds[0].bed.area_cm2


def test_every_unary_method_has_a_route():
    statuses = {name: stand_in().post(m.path, json={}).status_code for name, m in METHODS.items()}
    assert statuses == dict.fromkeys(METHODS, 200) | {"QuantifyStream": 404}


@pytest.mark.parametrize("heavy", ["EXUDATE_HEAVY", "heavy", "Heavy", 4])
def test_an_enum_goes_by_any_of_its_names(http, heavy):
    reply = http.post(HEAL, json=visit(clinical={"exudate": heavy})).json()
    assert reply["visits"][0]["push"]["exudate_points"] == 3


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("temperature_celsius", 98.6123),
        ("temperature_celsius", "98.6123 F"),
        ("temperature_celsius", [98.6123]),
        ("head_direction_degrees", True),
        ("exudate", True),
        ("exudate", "98.6123"),
        ("pus", "no"),
        ("temperature", 98.6123),
    ],
)
def test_a_bad_value_is_named_and_neither_quoted_nor_logged(http, web_server, name, value):
    response = http.post(HEAL, json=visit(clinical={name: value}))
    assert response.status_code == 400
    assert response.json()["metadata"]["field"] == f"visits.0.clinical.{name}"
    assert "98.6123" not in response.text + web_server.log.read_text()


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        b'{"visits": {}}',
        b'{"visits": [null, 1, []]}',
        b'{"visits": [{"clinical": "hot"}]}',
        b'{"visits": [{"photo": 5}]}',
        b'{"visits": [{"time": "\\ud800"}]}',
        b'{"\\ud800": 1}',
        b'{"site": "\\ud800"}',
        b'{"site": 1.5}',
        b'{"site": "heel", "site": "trunk"}',
        b'{"request_id": "a", "requestId": "b"}',
        b'{"visits": [{"by_hand": {"area_cm2": 1e999}}]}',
    ],
    ids=lambda body: ascii(body[:40]),
)
def test_a_malformed_body_is_a_400(body):
    response = stand_in().post(HEAL, content=body, headers=JSON)
    assert (response.status_code, response.json()["code"]) == (400, "INVALID_ARGUMENT")


def test_a_body_is_bounded_with_or_without_its_length(monkeypatch):
    assert stand_in().post(HEAL, content=b"[]," * 600_000, headers=JSON).status_code == 413
    monkeypatch.setattr(wire, "MAX_BODY_BYTES", 100)
    for content in (b" " * 101, iter([b" " * 60] * 2)):
        assert stand_in().post(HEAL, content=content, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (LimitError("PHOTO_TOO_LARGE", "no"), 413),
        (LimitError("SERVER_BUSY", "no"), 429),
        (UnavailableError("DOWN", "no"), 503),
        (WoundgaugeError("INTERNAL", "no"), 500),
    ],
)
def test_a_refusal_has_its_status_and_reason(error, status):
    def call(*_):
        raise error

    response = stand_in(call).post(HEAL, json={})
    assert (response.status_code, response.json()["reason"]) == (status, error.reason)


@pytest.mark.parametrize(
    ("headers", "on_loopback", "on_any_host"),
    [
        ({"origin": "http://localhost:8080"}, 200, 200),
        ({"host": "[::1]:8080"}, 200, 200),
        ({"host": "ward.example", "origin": "https://ward.example"}, 403, 200),
        ({"host": "127.0.0.1.example:8080"}, 403, 200),
        ({"origin": "http://localhost:9"}, 403, 403),
        ({"origin": "null"}, 403, 403),
        ({"content-type": "text/plain"}, 400, 400),
    ],
)
def test_other_sites_cannot_call(headers, on_loopback, on_any_host):
    for any_host, status in ((False, on_loopback), (True, on_any_host)):
        response = stand_in(any_host=any_host).post(HEAL, content=b"{}", headers=JSON | headers)
        assert response.status_code == status


def test_the_page_may_load_only_its_own_files():
    response = stand_in().get("/")
    assert response.headers["content-type"].startswith("text/html")
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert stand_in().get("/app.py").status_code == 404
