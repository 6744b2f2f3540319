"""Records what a bundle learnt from."""

from collections.abc import Iterable, Sequence
from typing import Any

from woundgauge.inference.bundle import Bundle, sha256
from woundgauge.inference.manifest import TrainingData
from woundgauge_verification.datasets import Case, Dataset


def training_data(
    datasets: Sequence[Dataset], used: Iterable[tuple[str, Case]], *earlier: Bundle | None
) -> tuple[TrainingData, ...]:
    """`used` pairs a dataset's name with a case. It adds to what `earlier` bundles learnt from."""
    descriptions = {dataset.name: dataset.description for dataset in datasets}
    entries = [
        data.model_dump() for bundle in earlier if bundle for data in bundle.manifest.training_data
    ]
    for name, case in used:
        about = descriptions[name].model_dump(
            include={"title", "licence", "citation", "labelled_by"}
        )
        digest = sha256(case.image.read_bytes())[:16] if case.image else ""
        seen = {f"{case.split}_groups": (case.group,), f"{case.split}_photo_digests": (digest,)}
        entries.append({"dataset": name, **about, **seen})
    records: dict[str, dict[str, Any]] = {}
    for entry in entries:
        record = records.setdefault(entry["dataset"], entry)
        for key, values in entry.items():
            if isinstance(values, tuple):
                record[key] = tuple(sorted({*record.get(key, ()), *values}))
    return tuple(TrainingData(**records[name]) for name in sorted(records))


def ancestry(start: Bundle | None) -> dict[str, Any]:
    """For the recipe's record, which would otherwise understate the training."""
    return {"started_from": {"digest": start.digest, **start.manifest.recipe}} if start else {}
