"""Steps about detecting an ulcer."""

from collections.abc import Sequence

import numpy as np
from pytest_bdd import given, parsers, then

from woundgauge import WoundgaugeError
from woundgauge.v1.common_pb2 import EVIDENCE_UNSPECIFIED
from woundgauge.v1.dfu_pb2 import ULCER_FINDING_ULCER
from woundgauge_verification.datasets.wound_free import ENLARGED
from woundgauge_verification.metrics import estimates
from woundgauge_verification.protocols import ulcer_evidence as evidence
from woundgauge_verification.protocols import ulcer_members as members
from woundgauge_verification.protocols.bench import Bench, answer
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.scenes import scene, scene_pixels
from woundgauge_verification.protocols.scoring import encoded
from woundgauge_verification.protocols.ulcer_sample import (
    Classified,
    auc,
    patches,
    right_share,
    whole_photos,
    wound_free_crops,
)

_RECORDED = (
    "The API does not give these scores. They were recorded once from the model files, on the "
    "whole crop without close-ups, and this run checked that they belong to this classifier."
)


@given("a device with an ulcer classifier")
def has_classifier(bench: Bench, record: Record) -> None:
    if bench.device.ulcer_evidence == EVIDENCE_UNSPECIFIED:
        record.not_run("The bundle has no ulcer classifier.")


@then(parsers.parse("on {name}, the ulcer AUC meets its limit"))
def ranks(bench: Bench, record: Record, name: str) -> None:
    sample = _both_classes(bench, record, name)
    record.judge("auc", "AUC", auc(sample, evidence.device_probability))
    scores = {"device": evidence.device_probability, "grey-level spread": evidence.grey_spread}
    recorded = _recorded(sample, name)
    alone = {model: recorded[model] for model in (members.FIRST, members.SECOND) if recorded}
    evidence.record_ranking(record, sample, {**scores, **alone})
    evidence.record_calibration(record, sample)
    evidence.record_errors(record, sample)
    if not recorded:
        return record.note("The single CNNs' scores are not on record for this device and split.")
    best = max(auc(sample, score).value or 0 for score in alone.values())
    gain = (auc(sample, recorded[members.STACK]).value or 0) - best
    record.note(_RECORDED)
    record.note(
        f"Stacking adds {gain:.4f} to the better CNN's AUC; see how far the intervals overlap."
        if gain > 0
        else "Stacking does not beat the better CNN here."
    )


@then(parsers.parse("on {name}, recall and specificity meet their limits"))
def decides(bench: Bench, record: Record, name: str) -> None:
    sample = _both_classes(bench, record, name)
    record.judge("recall", "Recall", right_share(sample, ulcer=True))
    record.judge("specificity", "Specificity", right_share(sample, ulcer=False))


@then(parsers.parse("on {name}, the model that never saw that clinic meets the AUC limit"))
def ranks_elsewhere(bench: Bench, record: Record, name: str) -> None:
    sample = _both_classes(bench, record, name)
    if not (recorded := _recorded(sample, name)):
        record.not_run("No such model's scores are on record for this device and split.")
    record.judge("auc", "AUC", auc(sample, recorded[members.WITHOUT_CLINIC]))
    record.note(_RECORDED)
    record.note(
        f"The model was trained without {', '.join(members.Members.read().left_out)} and every "
        "group that they share, on a shorter schedule. The figure covers its two CNNs and its "
        "booster: not the threshold, the quality gate, the close-ups or whole feet."
    )


@then(parsers.parse("the wounds in whole photos of {name} are detected and located"))
def finds_in_whole_photos(bench: Bench, record: Record, name: str) -> None:
    sample = whole_photos(bench, name)
    record.judge("recall", "Recall", right_share(sample, ulcer=True))
    found = [each for each in sample if each.ulcer and each.right]
    located = estimates.rate([*map(_is_located, found)], [each.case.group for each in found])
    record.measure("Detections whose first region is a close-up that holds some wound", located)
    small = [each for each in sample if each.wound is not None and each.wound.mean() < 0.002]
    record.measure("Recall where wounds fill under 0.2% of the frame", right_share(small, True))
    record.table(
        "Whole photos with no wound outlined",
        ("Case", "Probability", "Finding"),
        [
            (e.name, e.probability, e.reply.summary if e.reply else "refused")
            for e in sample
            if not e.ulcer
        ],
    )
    record.note(
        "Specificity on whole healthy feet is unverified: the few photos with no wound outlined "
        "are of a wound clinic's patients, and are too few to judge."
    )
    evidence.record_errors(record, sample)


@then(parsers.parse("the listed wound-free crops of {name} read as no ulcer"))
def spares_limbs(bench: Bench, record: Record, name: str) -> None:
    sample = wound_free_crops(bench, name)
    record.judge("specificity", "Specificity", right_share(sample, ulcer=False))
    record.measure(
        f"Specificity with each crop enlarged {ENLARGED} times, so that close-ups are taken too",
        right_share(wound_free_crops(bench, name, ENLARGED), ulcer=False),
    )
    record.note(
        "The list was drawn from a seed before training. A crop is clear of the outlined wounds "
        "only, and was chosen as limb by its colour; none was removed after looking."
    )
    evidence.record_errors(record, sample)


@then("the synthetic wound is classified, located and not put down to diabetes")
def explains(bench: Bench, record: Record) -> None:
    reply = bench.client.classify(scene().jpeg)
    record.expect(reply.finding == ULCER_FINDING_ULCER, "The finding is an ulcer.")
    record.expect(reply.threshold <= reply.ulcer_probability < 1, "The probability agrees with it.")
    x, y = scene().outline.mean(axis=0)
    holds = [
        0 < x - box.left_px < box.width_px and 0 < y - box.top_px < box.height_px
        for box in reply.regions
    ]
    record.expect(any(holds), "A region holds the wound's centre.")
    record.expect("cannot show whether diabetes" in reply.summary, "The summary names no cause.")
    record.expect(reply.evidence == bench.device.ulcer_evidence, "It carries its evidence.")


@then("the classifier refuses a very dark photo and half of a JPEG")
def refuses(bench: Bench, record: Record) -> None:
    files = {
        "PHOTO_TOO_DARK": encoded(scene_pixels() // 16, "JPEG", quality=90),
        "PHOTO_TRUNCATED": scene().jpeg[: len(scene().jpeg) // 2],
    }
    for reason, file in files.items():
        outcome = answer(bench.client.classify, file)
        refused = isinstance(outcome, WoundgaugeError) and outcome.reason == reason
        record.expect(refused, f"It is refused with {reason}.")


def _both_classes(bench: Bench, record: Record, name: str) -> list[Classified]:
    sample = patches(bench, name)
    if len({each.ulcer for each in sample}) < 2:
        record.not_run(f"This split of {name} lacks ulcers or healthy skin.")
    return sample


def _recorded(sample: Sequence[Classified], name: str) -> dict[str, evidence.Score]:
    """By model. Empty unless the record is of this very classifier, and has every case."""
    kept = members.Members.read()
    digests = {each.reply.classifier_digest for each in sample if each.reply}
    keys = {f"{name}/{each.name}" for each in sample}
    if digests != {kept.classifier_digest} or not keys <= kept.logits.keys():
        return {}

    def score(column: int) -> evidence.Score:
        return lambda each: kept.logits[f"{name}/{each.name}"][column]

    return {model: score(column) for column, model in enumerate(kept.models)}


def _is_located(each: Classified) -> bool:
    assert each.reply and each.wound is not None
    box = each.reply.regions[0]
    inside = each.wound[box.top_px :, box.left_px :][: box.height_px, : box.width_px]
    return inside.size < each.wound.size and bool(np.any(inside))
