"""Steps about the data and its labels."""

from collections import defaultdict
from functools import partial

import numpy as np
from pytest_bdd import parsers, then

from woundgauge.surfaces import WOUND
from woundgauge_verification.datasets import MODEL_LABELLED, Dataset
from woundgauge_verification.datasets.consensus import RULES, consensus
from woundgauge_verification.metrics import agreement, estimates
from woundgauge_verification.metrics.agreement import Match, Panel, overlap
from woundgauge_verification.metrics.estimates import Estimate
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.record import Record

_MOST_LISTED = 25


def _expect_none(record: Record, found: list[str], expected: str) -> None:
    record.expect(not found, expected)
    for text in found[:_MOST_LISTED]:
        record.note(text)
    if found[_MOST_LISTED:]:
        record.note(f"`woundgauge dataset check` lists all {len(found)}.")


@then("the split has photos that people labelled")
def has_photos(bench: Bench, record: Record) -> None:
    photos = sum(d.by_people(case) for d in bench.datasets.values() for case in bench.cases(d))
    record.expect(photos, f"The {bench.split} split has photos that people labelled.")


@then("every file of the split is present, of the right size and without an unknown label")
def is_sound(bench: Bench, record: Record) -> None:
    _expect_none(record, bench.faults, "No dataset has a fault.")


@then("no photo or group is in two splits, or shaped the bundle")
def is_apart(bench: Bench, record: Record) -> None:
    record.expect(bench.device.training_data, "The device lists its training data.")
    _expect_none(record, bench.leaks, "No photo or group is shared.")


def _title(dataset: Dataset) -> str:
    by_people = all(dataset.voters(case_id)[0].by_people for case_id in dataset.annotations)
    return dataset.name + f" ({MODEL_LABELLED})" * (
        not by_people and dataset.name != MODEL_LABELLED
    )


def _mean(values: list[float]) -> float:
    return float(np.nanmean(values)) if not np.isnan(values).all() else np.nan


@then("the agreement of each dataset's annotators is recorded, under each consensus rule")
def annotators_agree(bench: Bench, record: Record) -> None:
    tallies: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    bounded = True
    for dataset in bench.datasets.values():
        title, listed = _title(dataset), {case.id for case in dataset.cases}
        for panel in agreement.panels(dataset, dataset.annotations):
            tally = tallies[title, panel.surface]
            tally["photos"].append(len(panel.labels))
            tally["pairs"] += agreement.pairwise_dice(panel)
            if panel.case_id in listed or not listed:
                tally["listed"].append(1)
                tally["others"] += [match.annotator_iou for match in agreement.matches(panel)]
                bounded &= _compare_rules(panel, tally)
    if not tallies:
        record.not_run("No dataset has a photo with several annotators.")
    record.expect(bounded, "No consensus marks a pixel that no annotator marked.")
    record.table(
        "Agreement between annotators",
        (
            "Dataset",
            "Surface",
            "Annotators",
            "Photos",
            "Pairwise Dice",
            "Listed",
            "IoU to the others",
        ),
        ((*key, *_agreement_cells(tally)) for key, tally in tallies.items()),
    )
    record.table(
        "Mean IoU of each rule's consensus with the median's",
        ("Dataset", "Surface", *RULES[1:]),
        ((*key, *(_mean(tally[rule]) for rule in RULES[1:])) for key, tally in tallies.items()),
    )
    record.note(
        "Pairwise Dice is over every photo with several labels, without the pairs that are both "
        "empty. The other figures are over those that cases.csv lists, where there is one."
    )


def _agreement_cells(tally: dict[str, list[float]]) -> tuple[float, ...]:
    photos, pairs, listed, others = (tally[key] for key in ("photos", "pairs", "listed", "others"))
    return max(photos), len(photos), _mean(pairs), len(listed), _mean(others)


def _compare_rules(panel: Panel, tally: dict[str, list[float]]) -> bool:
    labels = list(panel.labels.values())
    anyone = np.any([label.present for label in labels], axis=0)
    results = {rule: consensus(labels, rule) for rule in RULES}
    for rule, result in results.items():
        tally[rule].append(overlap("IoU", results["median"], result))
    return not any((result.present & ~anyone).any() for result in results.values())


def _against_annotators(bench: Bench, record: Record, name: str, surface: str) -> Estimate:
    """Records the table, and gives the device's mean lead over the annotators."""
    dataset = bench.dataset(name)
    if surface not in bench.surfaces:
        record.not_run(f"The device does not assess {surface}.")
    cases = {score.case.id: score for score in bench.scores if score.dataset is dataset}
    found = [
        match
        for panel in agreement.panels(dataset, cases)
        if panel.surface == surface
        for match in agreement.matches(panel, partial(cases[panel.case_id].mask, surface))
    ]
    if not found:
        record.not_run(f"In the {bench.split} split, no panel of {name} agrees on any {surface}.")

    def row(annotator: str, own: list[Match]) -> tuple[str, int, float, float]:
        means = np.mean([(match.annotator_iou, match.device_iou) for match in own], axis=0)
        return annotator, len(own), float(means[0]), float(means[1])

    annotators = sorted({match.annotator for match in found})
    rows = [row(name, [m for m in found if m.annotator == name]) for name in annotators]
    record.table(
        f"IoU for {surface} against the strict majority of the other annotators",
        ("Annotator left out", "Comparisons", "That annotator", "The device"),
        [*rows, row("all", found)],
    )
    leads = [match.device_iou - match.annotator_iou for match in found]
    lead = estimates.mean(leads, [cases[match.case_id].case.group for match in found])
    return lead.model_copy(update={"cases": len({match.case_id for match in found})})


@then(
    parsers.parse("on {dataset}, the device's lead over an annotator for {surface} meets the limit")
)
def device_matches_annotators(bench: Bench, record: Record, dataset: str, surface: str) -> None:
    lead = _against_annotators(bench, record, dataset, surface)
    record.judge("lead", f"Device's IoU minus a clinician's, {surface}", lead)


@then(parsers.parse("on {dataset}, the device's lead over an annotator for {surface} is recorded"))
def device_beside_annotators(bench: Bench, record: Record, dataset: str, surface: str) -> None:
    lead = _against_annotators(bench, record, dataset, surface)
    record.measure(f"Device's IoU minus a clinician's, {surface}", lead)


@then("the model-labelled outlines that were drawn blind meet the limit against published ones")
def model_labels_match_published(bench: Bench, record: Record) -> None:
    labels = bench.dataset(MODEL_LABELLED)
    sources = {f"{d.name}/{c.id}": (d, c) for d in bench.datasets.values() for c in d.cases}
    found: dict[tuple[str, bool], list[tuple[float, str]]] = defaultdict(list)
    for case in labels.cases:
        dataset, source = sources[case.columns["source"]]
        if published := dataset.reference(source):
            blind = all(voter.started_from == "blank" for voter in labels.voters(case.id))
            for surface, label in labels.reference(case, bench.rule).items():
                truth = published.get(surface)
                if truth and (truth.present & truth.known & label.known).any():
                    found[surface, blind].append((overlap("IoU", truth, label), case.group))
    means = {key: estimates.mean(*zip(*pairs, strict=True)) for key, pairs in sorted(found.items())}
    record.table(
        "Model-labelled masks against published labels, on photos of any split that have both",
        ("Surface", "Published outline", "Photos", "Groups", "Mean IoU"),
        (
            (s, "unseen" if blind else "seen", e.cases, e.groups, e)
            for (s, blind), e in means.items()
        ),
    )
    record.note("Where the published outline was seen, the wound's figure is not independent.")
    if (WOUND, True) not in means:
        record.not_run("No outline was drawn blind on a photo with a published one.")
    record.judge("mean_iou", "Mean IoU of blind model-labelled outlines", means[WOUND, True])
