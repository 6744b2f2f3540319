"""Records what a bundle learnt from."""

from collections.abc import Iterable, Sequence

from woundgauge.inference.bundle import sha256
from woundgauge.inference.manifest import TrainingData
from woundgauge_verification.datasets import Case, Dataset


def training_data(
    datasets: Sequence[Dataset],
    used: Iterable[tuple[str, Case]],
    earlier: Sequence[TrainingData] = (),
) -> tuple[TrainingData, ...]:
    """`used` pairs a dataset's name with a case. It is added to the `earlier` record."""
    descriptions = {dataset.name: dataset.description for dataset in datasets}
    records = {data.dataset: data.model_dump() for data in earlier}
    for name, case in used:
        about = descriptions[name].model_dump(
            include={"title", "licence", "citation", "labelled_by"}
        )
        record = records.setdefault(name, {"dataset": name, **about})
        digest = sha256(case.image.read_bytes())[:16] if case.image else ""
        for key, value in (("groups", case.group), ("photo_digests", digest)):
            key = f"{case.split}_{key}"
            record[key] = sorted({*record.get(key, ()), value})
    return tuple(TrainingData(**records[name]) for name in sorted(records))
