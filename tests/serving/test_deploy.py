"""What can be checked of deploy/ and the model repositories without a cluster or a GPU."""

import json
import re
import subprocess
import sys
import tomllib

import kubernetes_validate
import pytest
import yaml
from click.testing import CliRunner
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig

from needs import program
from serving.support import ROOT
from woundgauge import __version__
from woundgauge.api.serving.access import check_exposure
from woundgauge.cli import main
from woundgauge.settings import Settings, load_settings

DEPLOY = ROOT / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
IMAGE_VARIABLES = dict(re.findall(r"(WOUNDGAUGE_\w+)=([\w.]+)", DOCKERFILE))
MANIFESTS = {
    (each["kind"], each["metadata"]["name"]): each
    for path in sorted(DEPLOY.glob("kubernetes/*.yaml"))
    for each in yaml.safe_load_all(path.read_text())
}


def pod(name):
    return MANIFESTS["Deployment", name]["spec"]["template"]["spec"]


@pytest.fixture(scope="module")
def compose():
    command = [program("docker-compose"), "-f", DEPLOY / "compose.yaml", "config", "--format=json"]
    return json.loads(subprocess.check_output(command))["services"]


def assert_the_gateway_would_start(variables, tls, folder):
    """With stand-ins for the mounted secrets."""
    variables = IMAGE_VARIABLES | variables
    given = {name.removeprefix("WOUNDGAUGE_").lower(): value for name, value in variables.items()}
    assert given.keys() <= Settings.model_fields.keys()
    mounted = {name: path for name, path in (tls | {"keys": folder}).items() if name in given}
    settings = load_settings(**given | mounted)
    check_exposure(settings)
    assert settings.host == "0.0.0.0"
    assert settings.triton and settings.triton_plaintext


@pytest.mark.parametrize("name", MANIFESTS, ids="/".join)
def test_each_manifest_fits_the_kubernetes_schema(name):
    kubernetes_validate.validate(MANIFESTS[name], "1.34", strict=True)


@pytest.mark.parametrize("name", ["woundgauge-gateway", "woundgauge-triton"])
def test_each_deployment_is_probed_limited_scaled_and_not_root(name):
    (container,) = pod(name)["containers"]
    ports = {port["name"] for port in container["ports"]}
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert container[probe]["httpGet"]["port"] in ports
    assert {port["targetPort"] for port in MANIFESTS["Service", name]["spec"]["ports"]} <= ports
    assert container["resources"]["limits"].keys() >= {"cpu", "memory"}
    assert pod(name)["securityContext"]["runAsNonRoot"]
    assert MANIFESTS["HorizontalPodAutoscaler", name]["spec"]["scaleTargetRef"]["name"] == name


def test_the_kubernetes_gateway_is_safe_and_sees_each_triton(tls, tmp_path):
    (gateway,) = pod("woundgauge-gateway")["containers"]
    variables = {each["name"]: each["value"] for each in gateway["env"]}
    assert_the_gateway_would_start(variables, tls, tmp_path)
    service = MANIFESTS["Service", variables["WOUNDGAUGE_TRITON"].split(":")[0]]
    assert service["spec"]["clusterIP"] == "None"
    (models,) = pod("woundgauge-triton")["initContainers"]
    assert gateway["image"] == models["image"] == f"woundgauge:{__version__}"


def test_the_compose_gateway_is_safe_and_triton_has_no_port(compose, tls, tmp_path):
    assert_the_gateway_would_start(compose["gateway"]["environment"], tls, tmp_path)
    assert "ports" not in compose["triton"]
    assert compose["gateway"]["image"] == f"woundgauge:{__version__}"
    assert compose["models"]["command"] == pod("woundgauge-triton")["initContainers"][0]["args"]


def test_the_image_is_not_root_and_copies_all_that_the_wheel_needs():
    assert re.findall(r"(?m)^USER (.*)", DOCKERFILE) == ["10001"]
    lines = re.findall(r"(?m)^COPY (?!--)(.*)", DOCKERFILE)
    copied = {source for line in lines for source in line.split()[:-1]}
    assert copied == set(
        re.findall(r"(?m)^!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text())
    )
    assert all((ROOT / source).exists() for source in copied)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {path.split("/")[0] for path in [*wheel["packages"], *wheel["force-include"]]} <= copied


def test_the_images_health_check_follows_readiness(serve, tls):
    _, *arguments = json.loads(re.search(r"HEALTHCHECK .* CMD (.*)", DOCKERFILE)[1])
    running = serve(**tls)
    variables = {
        "WOUNDGAUGE_TLS_CERT": "set",
        "WOUNDGAUGE_METRICS": str(running.server.metrics_port),
    }
    assert subprocess.run([sys.executable, *arguments], env=variables).returncode == 0
    running.server.stop()
    assert subprocess.run([sys.executable, *arguments], env=variables).returncode == 1


def generated(target, folder):
    done = CliRunner().invoke(main, ["triton", "repository", str(folder), "--target", target])
    configs = [(folder / name / "config.pbtxt").read_text() for name in done.stdout.split()]
    parsed = [text_format.Parse(config, ModelConfig()) for config in configs]
    return {config.name.partition("-")[0]: config for config in parsed}


def test_the_gpu_repository_parses_and_has_the_tensors_of_the_one_that_runs(tmp_path, device):
    gpu, cpu = generated("gpu", tmp_path / "gpu"), generated("cpu", tmp_path / "cpu")
    networks = device.bundle.manifest.networks
    assert {name: config.backend or config.platform for name, config in gpu.items()} == {
        **dict.fromkeys(networks, "onnxruntime"),
        **{"dfu_join": "python", "dfu_booster": "fil", "dfu": "ensemble"},
    }
    for name, config in gpu.items():
        for part in ("name", "max_batch_size", "input", "output", "ensemble_scheduling"):
            assert getattr(config, part) == getattr(cpu[name], part)
        assert name == "dfu" or (config.HasField("dynamic_batching") and config.model_warmup)
    for name, network in networks.items():
        (tensorrt,) = gpu[name].optimization.execution_accelerators.gpu_execution_accelerator
        assert tensorrt.parameters["precision_mode"] == "FP16"
        largest = "x".join(map(str, [gpu[name].max_batch_size, *gpu[name].input[0].dims]))
        assert tensorrt.parameters["trt_profile_max_shapes"] == f"pixels:{largest}"
        graph = tmp_path / "gpu" / gpu[name].name / "1/model.onnx"
        assert graph.read_bytes() == device.bundle.contents[network.file]
    assert (tmp_path / "gpu" / gpu["dfu_booster"].name / "1/xgboost.json").exists()
