"""Steps that hold the device's masks against a reference."""

import re
from collections.abc import Callable

from pytest_bdd import given, parsers, then

from woundgauge.surfaces import PERIWOUND
from woundgauge_verification.datasets import MODEL_LABELLED
from woundgauge_verification.metrics import estimates
from woundgauge_verification.metrics.counts import metric
from woundgauge_verification.protocols import evidence
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.sample import Sample
from woundgauge_verification.protocols.scoring import CaseScore

_PREFIX = "the device's findings of {surface:S} on "


def names_in(text: str) -> list[str]:
    """ "a, b and c" as a list."""
    return re.split(r", | and ", text)


def _by_people(case: CaseScore) -> bool:
    return case.dataset.by_people(case.case)


def _scored(bench: Bench, surface: str, keep: Callable[[CaseScore], object]) -> Sample:
    return Sample(surface, [c for c in bench.scores if surface in c.surfaces and keep(c)])


def _sample(
    bench: Bench, record: Record, surface: str, keep: Callable[[CaseScore], object]
) -> Sample:
    if surface not in bench.surfaces:
        record.not_run(f"The device does not assess {surface}.")
    sample = _scored(bench, surface, keep)
    if not sample.cases:
        record.not_run(f"No such photo of the {bench.split} split is labelled for {surface}.")
    _note_limits(record, sample)
    return sample


def _note_limits(record: Record, sample: Sample) -> None:
    if refused := sample.where(lambda case: case.refusal).cases:
        record.note(f"The device refused {len(refused)} of these photos, which score 0.")
    for name in sorted(
        {c.dataset.name for c in sample.cases if c.dataset.description.needs_outline}
    ):
        record.note(f"For {name}, the labelled wound bed was supplied as the outline.")
        if sample.surface in PERIWOUND:
            record.note(
                f"Where cut-outs score no healthy skin, that outline gives away where "
                f"{sample.surface} lies, so their IoU is an upper bound."
            )
    voters = (voter for case in sample.cases for voter in case.dataset.voters(case.case.id))
    if prompted := sum(voter.started_from == "prediction" for voter in voters):
        record.note(f"{prompted} labels started from a device's output, which favours the device.")


@given(parsers.parse(_PREFIX + "all photos that people labelled"), target_fixture="sample")
def on_all(bench: Bench, record: Record, surface: str) -> Sample:
    return _sample(bench, record, surface, _by_people)


@given(
    parsers.parse(_PREFIX + "photos of {condition} that people labelled"), target_fixture="sample"
)
def on_condition(bench: Bench, record: Record, surface: str, condition: str) -> Sample:
    names = [n for n, d in bench.datasets.items() if d.description.condition == condition]
    if not names:
        record.not_run(f"No dataset of {condition} was given.")
    return _sample(bench, record, surface, lambda c: c.dataset.name in names and _by_people(c))


@given(parsers.parse(_PREFIX + "the photos of {datasets}"), target_fixture="sample")
def on_datasets(bench: Bench, record: Record, surface: str, datasets: str) -> Sample:
    names = [bench.dataset(name).name for name in names_in(datasets)]
    return _sample(bench, record, surface, lambda case: case.dataset.name in names)


@given(parsers.parse(_PREFIX + "the model-labelled photos"), target_fixture="sample")
def on_model_labels(bench: Bench, record: Record, surface: str) -> Sample:
    return _sample(bench, record, surface, lambda case: not _by_people(case))


def _of(sample: Sample) -> str:
    return sample.surface if sample.by_people else f"{sample.surface}, {MODEL_LABELLED}"


@then(parsers.parse("the mean {name:S} of the photos that have it meets the limit"))
def mean_overlap(record: Record, sample: Sample, name: str) -> None:
    title = f"Mean {name}, {_of(sample)}"
    record.judge(f"mean_{name.lower()}", title, sample.mean(name), by_people=sample.by_people)


@then("the mean pixel AUC around the labelled region meets the limit")
def mean_auc(record: Record, sample: Sample) -> None:
    title = f"Pixel AUC, {_of(sample)}"
    if sample.positives.cases and sample.mean_auc().value is None:
        record.note("No photo has scored pixels both with and without the surface, so no AUC.")
    record.judge("pixel_auc", title, sample.mean_auc(), by_people=sample.by_people)


@then("the Dice pooled over all photos meets the limit")
def pooled_dice(record: Record, sample: Sample) -> None:
    title = f"Pooled Dice, {_of(sample)}"
    record.judge("pooled_dice", title, sample.pooled("Dice"), by_people=sample.by_people)


@then("the false alarms on the other photos are recorded")
def false_alarms_recorded(record: Record, sample: Sample) -> None:
    record.measure(f"False alarms, {_of(sample)}", sample.false_alarms(), beside="false alarms")


@then("the false alarms on the photos without it meet the limit")
def false_alarms(record: Record, sample: Sample) -> None:
    title = f"False alarms, {_of(sample)}"
    record.judge("false_alarms", title, sample.false_alarms(), by_people=sample.by_people)


@then("the metrics, subgroups, areas and worst cases are recorded")
def evidence_recorded(bench: Bench, record: Record, sample: Sample) -> None:
    evidence.record_cases(record, sample)
    evidence.record_subgroups(record, sample)
    if sample.positives.cases:
        evidence.record_metrics(record, sample)
        evidence.record_areas(record, sample)
        evidence.record_worst_cases(record, sample, bench.rule)


@then("the figures on model-labelled photos are recorded apart")
def model_labelled_recorded(bench: Bench, record: Record, sample: Sample) -> None:
    apart = _scored(bench, sample.surface, lambda case: not _by_people(case))
    if apart.cases:
        record.measure(f"Mean IoU, {_of(apart)}", apart.mean("IoU"))
        record.measure(f"Pixel AUC, {_of(apart)}", apart.mean_auc())
        record.measure(f"False alarms, {_of(apart)}", apart.false_alarms())


@then(parsers.parse("on the published test photos of {dataset}, these classes meet the limit:"))
def classes_pooled(bench: Bench, record: Record, dataset: str, datatable: list[list[str]]) -> None:
    source = bench.dataset(dataset)

    def published_test(case: CaseScore) -> bool:
        return case.dataset is source and case.case.columns.get("published_split") == "test"

    (_, paper), *rows = datatable
    samples = [_sample(bench, record, surface, published_test) for surface, _ in rows]
    counts = sum(sample.counts for sample in samples)
    dice = estimates.bootstrap(lambda weights: metric("Dice", weights @ counts), samples[0].groups)
    by_people = all(sample.by_people for sample in samples)
    record.judge("pooled_dice", "Dice pooled over photos and classes", dice, by_people=by_people)
    cells = [(s.surface, s.pooled("Dice"), row[1]) for s, row in zip(samples, rows, strict=True)]
    record.table("Pooled Dice by class", ("Class", "Device", paper), cells)
