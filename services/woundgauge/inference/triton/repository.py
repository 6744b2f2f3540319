"""From a bundle to a Triton model repository."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig

from woundgauge.inference.bundle import Bundle
from woundgauge.inference.embedded import open_session
from woundgauge.inference.manifest import ModelFile, Network
from woundgauge.inference.triton.names import INPUT, MAX_BATCH, OUTPUT, model_name

Target = Literal["gpu", "cpu"]
Tensor = dict[str, Any]
_FIL_INPUT, _FIL_OUTPUT = "input__0", "output__0"
_ENGINE_CACHE = "/tmp/woundgauge-engines"


@dataclass(frozen=True)
class _Model:
    config: Any  # a `ModelConfig`
    files: dict[str, bytes] = field(default_factory=dict)


def write_repository(bundle: Bundle, target: Target, folder: Path) -> list[str]:
    """Gives the models' names. Those of other bundles stay, so that an upgrade can overlap."""
    models = list(_Generator(bundle, target).models())
    for model in models:
        version = folder / model.config.name / "1"
        version.mkdir(parents=True, exist_ok=True)
        for name, content in model.files.items():
            (version / name).write_bytes(content)
        (version.parent / "config.pbtxt").write_text(text_format.MessageToString(model.config))
    return [model.config.name for model in models]


@dataclass(frozen=True)
class _Generator:
    bundle: Bundle
    target: Target

    def models(self) -> Iterator[_Model]:
        manifest = self.bundle.manifest
        networks = {name: self._network(name, each) for name, each in manifest.networks.items()}
        yield from networks.values()
        if manifest.dfu:
            widths = [
                networks[name].config.output[0].dims[0] for name in ("dfu_first", "dfu_second")
            ]
            # FIL takes one tensor, so the features are joined in a step of their own.
            halves = [_floats("first", widths[0]), _floats("second", widths[1])]
            yield self._python("dfu_join", halves, _floats(OUTPUT, sum(widths)), "join")
            yield self._booster(manifest.dfu.booster, sum(widths))
            yield self._ensemble(manifest.dfu.first)

    def _network(self, name: str, network: Network) -> _Model:
        graph = self.bundle.contents[network.file]
        output = _floats(OUTPUT, *open_session(graph, 1).get_outputs()[0].shape[1:])
        if self.target == "cpu":
            return self._python(name, [_pixels(network)], output, "network", network)
        # An engine is rebuilt for a shape outside its profile, so the profile spans all batches.
        shape = f"x{network.input_side}x{network.input_side}x3"
        tensorrt = {
            "precision_mode": "FP16",
            "trt_engine_cache_enable": "true",
            "trt_engine_cache_path": f"{_ENGINE_CACHE}-{model_name(self.bundle, name)}",
            "trt_profile_min_shapes": f"{INPUT}:1{shape}",
            "trt_profile_opt_shapes": f"{INPUT}:{MAX_BATCH}{shape}",
            "trt_profile_max_shapes": f"{INPUT}:{MAX_BATCH}{shape}",
        }
        config = self._scheduled(name, "onnxruntime", [_pixels(network)], output, {})
        config.optimization.execution_accelerators.gpu_execution_accelerator.add(
            name="tensorrt", parameters=tensorrt
        )
        return _Model(config, {"model.onnx": graph})

    def _booster(self, booster: ModelFile, width: int) -> _Model:
        inputs, output = [_floats(_FIL_INPUT, width)], _floats(_FIL_OUTPUT, 1)
        if self.target == "cpu":
            return self._python("dfu_booster", inputs, output, "booster", booster)
        parameters = {
            "model_type": "xgboost_json",
            "is_classifier": "true",
            "predict_proba": "true",
            "threshold": "0.5",  # required, and without effect on a probability
        }
        config = self._scheduled("dfu_booster", "fil", inputs, output, parameters)
        return _Model(config, {"xgboost.json": self.bundle.contents[booster.file]})

    def _ensemble(self, network: Network) -> _Model:
        config = self._config("dfu", [_pixels(network)], _floats(OUTPUT, 1), platform="ensemble")
        for name, inputs, outputs in (
            ("dfu_first", {INPUT: INPUT}, {OUTPUT: "first"}),
            ("dfu_second", {INPUT: INPUT}, {OUTPUT: "second"}),
            ("dfu_join", {"first": "first", "second": "second"}, {OUTPUT: "features"}),
            ("dfu_booster", {_FIL_INPUT: "features"}, {_FIL_OUTPUT: OUTPUT}),
        ):
            config.ensemble_scheduling.step.add(
                model_name=model_name(self.bundle, name),
                model_version=1,
                input_map=inputs,
                output_map=outputs,
            )
        return _Model(config, {".keep": b""})  # Triton needs the folder, and copies drop empty ones

    def _python(
        self,
        name: str,
        inputs: list[Tensor],
        output: Tensor,
        kind: str,
        model: ModelFile | None = None,
    ) -> _Model:
        parameters = {"kind": kind}
        contents = {"model.py": files(__package__).joinpath("python_model.py").read_bytes()}
        if model:
            parameters |= {"file": model.file, "sha256": model.sha256}
            contents[model.file] = self.bundle.contents[model.file]
        return _Model(self._scheduled(name, "python", inputs, output, parameters), contents)

    def _scheduled(
        self,
        name: str,
        backend: str,
        inputs: list[Tensor],
        output: Tensor,
        parameters: dict[str, str],
    ) -> Any:
        on_gpu = backend != "python"
        zeros = {
            each["name"]: {"data_type": each["data_type"], "dims": each["dims"], "zero_data": True}
            for each in inputs
        }
        return self._config(
            name,
            inputs,
            output,
            backend=backend,
            parameters={key: {"string_value": value} for key, value in parameters.items()},
            instance_group=[{"kind": "KIND_GPU" if on_gpu else "KIND_CPU", "count": 1}],
            # No queue policy: those stall Triton 2.51, and the gateway limits admission.
            dynamic_batching={},
            model_warmup=[
                {"name": f"batch-{size}", "batch_size": size, "inputs": zeros}
                for size in ((1, MAX_BATCH) if on_gpu else (1,))
            ],
        )

    def _config(self, name: str, inputs: list[Tensor], output: Tensor, **fields: Any) -> Any:
        return ModelConfig(
            name=model_name(self.bundle, name),
            max_batch_size=MAX_BATCH,
            input=inputs,
            output=[output],
            **fields,
        )


def _pixels(network: Network) -> Tensor:
    side = network.input_side
    return {"name": INPUT, "data_type": "TYPE_UINT8", "dims": [side, side, 3]}


def _floats(name: str, *dims: int) -> Tensor:
    return {"name": name, "data_type": "TYPE_FP32", "dims": dims}
