import ssl

import grpc
import httpx2
import pytest
from click.testing import CliRunner
from grpc_reflection.v1alpha.reflection import SERVICE_NAME as REFLECTION

from serving.support import health, post_photo, refusal, small_photo, wait_until
from woundgauge import Client
from woundgauge.api.contract import METHODS
from woundgauge.api.device import Device
from woundgauge.api.server import Server
from woundgauge.api.serving.access import check_exposure
from woundgauge.api.serving.keys import add_key
from woundgauge.cli import main
from woundgauge.network import channel_credentials
from woundgauge.settings import load_settings

UNSAFE = ("INVALID_ARGUMENT", "EXPOSURE_UNSAFE")
PATHS = [*(method.path for method in METHODS.values()), f"/{REFLECTION}/ServerReflectionInfo"]


def browser(certificates, name=None):
    context = ssl.create_default_context(cafile=certificates / "ca.pem")
    if name:
        context.load_cert_chain(certificates / f"{name}.pem", certificates / f"{name}.key")
    return httpx2.Client(verify=context, trust_env=False)


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)])


def test_the_default_is_loopback():
    assert load_settings().host == "127.0.0.1"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "localhost.example"])
def test_beyond_loopback_needs_tls_and_credentials_or_a_proxy(host, tls, certificates, tmp_path):
    keys, client_ca = {"keys": tmp_path}, {"tls_client_ca": certificates / "ca.pem"}
    for too_little in ({}, tls, keys):
        assert refusal(check_exposure, load_settings(host=host, **too_little)) == UNSAFE
    for enough in (tls | keys, tls | client_ca, {"behind_proxy": True}):
        check_exposure(load_settings(host=host, **enough))


def test_an_unsafe_server_opens_no_port(device, monkeypatch):
    monkeypatch.setattr(Server, "_start", lambda *_: pytest.fail("a port was to be opened"))
    assert refusal(Server, device, load_settings(host="0.0.0.0", port=0, web=0)) == UNSAFE


def test_pictures_do_not_go_to_a_distant_triton_unencrypted(monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("it was looked up"))
    assert refusal(Device.load, load_settings(triton="triton.invalid:8001")) == UNSAFE


def test_a_client_speaks_tls_beyond_loopback_unless_told_otherwise(monkeypatch):
    opened = []
    for kind in ("secure_channel", "insecure_channel"):
        monkeypatch.setattr(grpc, kind, lambda *_, kind=kind: opened.append(kind))
    Client("wounds.invalid:443")
    Client("wounds.invalid:443", plaintext=True)
    Client("localhost:50051")
    assert opened == ["secure_channel", "insecure_channel", "insecure_channel"]


def test_broken_tls_files_are_named(tls, certificates):
    for broken in (
        {"tls_cert": tls["tls_cert"]},
        {"tls_client_ca": certificates / "ca.pem"},
        tls | {"tls_key": certificates / "stranger.key"},
        tls | {"tls_client_ca": certificates / "ca.key"},
    ):
        assert refusal(check_exposure, load_settings(**broken))[1] == "TLS_INVALID"
    assert refusal(Client, "127.0.0.1:1", cert=certificates / "clinic.pem")[1] == "TLS_INVALID"


def test_without_the_right_key_every_port_and_method_refuses_but_health(
    serve, tls, certificates, tmp_path
):
    key = add_key(tmp_path, "clinic")
    running = serve(keys=tmp_path, **tls)
    credentials = channel_credentials(certificates / "ca.pem", None, None)
    stored = (tmp_path / "clinic.sha256").read_text().strip()
    wrong = ["Bearer", f"Bearer {key}x", f"Bearer clinic.{stored}", "Bearer ../x.y", "Basic !", key]
    with grpc.secure_channel(running.address, credentials) as channel, browser(certificates) as web:
        for headers in [{}, *({"authorization": value} for value in wrong)]:
            for path in PATHS:
                with pytest.raises(grpc.RpcError) as caught:
                    channel.unary_unary(path)(b"", metadata=[*headers.items()])
                assert caught.value.code() == grpc.StatusCode.UNAUTHENTICATED
                reply = web.post(running.page_url + path[1:], json={}, headers=headers)
                assert reply.status_code == 401
            for url in (running.page_url, running.metrics_url):
                assert web.get(url, headers=headers).status_code == 401
        assert not running.backend.runs
        assert {(call["outcome"], call["caller"]) for call in running.calls} == {
            ("UNAUTHENTICATED", None)
        }
        assert health(running.address, credentials) == "SERVING"
        for path in ("healthz", "readyz"):
            assert web.get(running.page_url + path).status_code == 200


def test_the_right_key_opens_every_port(serve, tls, certificates, tmp_path):
    key = add_key(tmp_path, "clinic")
    running = serve(keys=tmp_path, **tls)
    with Client(running.address, api_key=key, ca=certificates / "ca.pem") as client:
        assert client.quantify(small_photo()).wounds
    with browser(certificates) as web:
        assert web.get(running.page_url).headers["www-authenticate"].startswith("Basic")
        assert web.get(running.page_url, auth=("anyone", key)).status_code == 200
        web.headers["authorization"] = f"Bearer {key}"
        assert post_photo(running.page_url, small_photo(), web).json()["wounds"]
        assert "woundgauge_calls_total" in web.get(running.metrics_url).text
    assert {call["caller"] for call in running.calls if call["outcome"] == "OK"} == {"key:clinic"}
    assert refusal(running.client.describe)[0] == "UNAVAILABLE"  # it spoke no TLS


def test_client_certificates_name_the_caller_and_keep_others_out(serve, tls, certificates):
    running = serve(tls_client_ca=certificates / "ca.pem", **tls)

    def describe(name):
        files = {"cert": certificates / f"{name}.pem", "key": certificates / f"{name}.key"}
        with Client(running.address, ca=certificates / "ca.pem", **(files if name else {})) as c:
            return c.describe()

    assert describe("clinic").bundle_digest
    with browser(certificates, "clinic") as web:
        assert post_photo(running.page_url, small_photo(), web).status_code == 200
    wait_until(lambda: [call["caller"] for call in running.calls] == ["cert:clinic"] * 2)
    for name in ("stranger", None):
        assert refusal(describe, name)[0] == "UNAVAILABLE"  # the handshake fails
    with browser(certificates) as web:
        assert web.get(running.page_url).status_code == 401
        assert web.get(running.metrics_url).status_code == 401
        assert web.get(running.page_url + "readyz").status_code == 200
    with browser(certificates, "stranger") as web, pytest.raises(httpx2.TransportError):
        web.get(running.page_url)


def test_keys_are_stored_hashed_and_revoked_at_once(serve, tmp_path, monkeypatch):
    running = serve(keys=tmp_path)
    key = run("key", "add", "ward-7", "--keys", tmp_path).stdout.strip()
    assert key.split(".")[1] not in (tmp_path / "ward-7.sha256").read_text()
    assert "already has a key" in run("key", "add", "ward-7", "--keys", tmp_path).stderr
    assert "letters, digits" in run("key", "add", "../up", "--keys", tmp_path).stderr
    assert run("key", "list", "--keys", tmp_path).stdout == "ward-7\n"
    assert "WOUNDGAUGE_API_KEY" in run("describe", "--server", running.address).stderr
    monkeypatch.setenv("WOUNDGAUGE_API_KEY", key + "\r\n")  # as read from a file
    assert run("describe", "--server", running.address).exit_code == 0
    assert run("key", "revoke", "ward-7", "--keys", tmp_path).exit_code == 0
    assert "wrong or revoked" in run("describe", "--server", running.address).stderr


@pytest.mark.parametrize(("stated", "caller"), [(True, "proxy:nurse"), (False, "anonymous")])
def test_only_a_stated_proxy_may_name_the_caller(serve, stated, caller):
    running = serve(behind_proxy=stated)
    httpx2.get(running.page_url, headers={"x-forwarded-user": "nurse"})
    wait_until(lambda: running.calls)
    assert running.calls[0]["caller"] == caller


@pytest.mark.parametrize("taken", ["port", "web", "metrics"])
def test_a_port_in_use_is_named(serve, device, taken):
    settings = load_settings(**{"port": 0, taken: serve().server.port})
    assert refusal(Server, device, settings) == ("UNAVAILABLE", "PORT_IN_USE")
