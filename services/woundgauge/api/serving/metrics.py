"""Prometheus metrics. No label comes from a caller."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from woundgauge import __version__
from woundgauge.api.device import Device
from woundgauge.api.serving.call import Call

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self, device: Device) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._calls = Counter(
            "woundgauge_calls", "Finished calls.", ["method", "code"], registry=registry
        )
        self._photos = Counter(
            "woundgauge_photos", "Photos judged, by outcome.", ["outcome"], registry=registry
        )
        self._stages = Histogram(
            "woundgauge_stage_seconds",
            "Time in each stage of a call, and in all (total).",
            ["method", "stage"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.requests = Gauge("woundgauge_requests_in_flight", "Places taken.", registry=registry)
        self.bytes = Gauge("woundgauge_bytes_in_flight", "Requests' bytes held.", registry=registry)
        Gauge(
            "woundgauge_backend_replicas", "Replicas that answer.", registry=registry
        ).set_function(device.ready_replicas)
        Gauge("woundgauge_info", "What runs.", ["version", "bundle"], registry=registry).labels(
            __version__, device.bundle.digest
        ).set(1)

    def observe(self, call: Call) -> None:
        self._calls.labels(call.method, call.code).inc()
        for stage, seconds in {**call.stages, "total": sum(call.stages.values())}.items():
            self._stages.labels(call.method, stage).observe(seconds)
        if call.reason.startswith("PHOTO_"):
            self._photos.labels(call.reason).inc()
        elif call.code == "OK" and call.photo_digests:
            self._photos.labels("accepted").inc(len(call.photo_digests))
