"""Steps about what the device says of itself and of its findings."""

import numpy as np
from pytest_bdd import given, parsers, then

from woundgauge import Client
from woundgauge.surfaces import BED_TISSUES, PERIWOUND
from woundgauge.v1 import common_pb2
from woundgauge.v1.quantification_pb2 import FINDING_NO_OPEN_WOUND_FOUND, QuantifyResponse, Wound
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.scenes import scene, scene_without_wound
from woundgauge_verification.protocols.scoring import encoded, found_mask
from woundgauge_verification.protocols.steps.accuracy import names_in
from woundgauge_verification.protocols.steps.size import outline_through


@then(parsers.parse("the device's intended use speaks of {topics}"))
def intended_use(bench: Bench, record: Record, topics: str) -> None:
    for topic in names_in(topics):
        record.expect(topic in bench.device.intended_use, f'It speaks of "{topic}".')


@then("a reply repeats the request's id, and names the bundle and software described")
def reply_is_traceable(bench: Bench, record: Record) -> None:
    reply, device = bench.client.quantify(scene().jpeg, request_id="verify-1"), bench.device
    record.expect(reply.request_id == "verify-1", "The request's id is repeated.")
    record.expect(reply.bundle_digest == device.bundle_digest != "", "The bundle is named.")
    record.expect(reply.software_version == device.software_version != "", "The version is named.")


@then("a reply lists the surfaces described and no others, each with its described evidence")
def evidence_travels(bench: Bench, record: Record) -> None:
    reply = bench.client.quantify(scene().jpeg)
    given = {surface.name: surface.evidence for surface in (reply.wound, *reply.surfaces)}
    described = {surface.name: surface.evidence for surface in bench.device.surfaces}
    record.expect(given == described, "The reply's surfaces and evidence are those described.")
    known = {common_pb2.EVIDENCE_VERIFIED, common_pb2.EVIDENCE_INVESTIGATIONAL}
    record.expect(set(given.values()) <= known, "Each is verified or investigational.")


@then(parsers.parse('synthetic skin beside a marker gives "{words}"'))
def no_wound(client: Client, record: Record, words: str) -> None:
    reply = client.quantify(scene_without_wound())
    empty = reply.finding == FINDING_NO_OPEN_WOUND_FOUND and not reply.wounds
    record.expect(empty, "No wound is found.")
    record.expect(words in reply.summary.lower(), f'The summary says "{words}".')
    record.note(reply.summary)


@then("a reply to the caller's own outline says so, and measures that outline")
def supplied_outline(client: Client, record: Record) -> None:
    square = outline_through((100, 100), (300, 100), (300, 300), (100, 300))
    reply = client.quantify(scene().jpeg, outline=square)
    flagged = reply.outline_supplied and reply.wound.evidence == common_pb2.EVIDENCE_CALLER_SUPPLIED
    record.expect(flagged, "The reply says that the outline is the caller's.")
    record.expect(round(reply.wound.area_px) == 200 * 200, "Its area is that outline's.")
    record.expect(not client.quantify(scene().jpeg).outline_supplied, "Another reply does not.")


@then("a wound at the photo's edge is marked as cut off, and one within it is not")
def cut_off(client: Client, record: Record) -> None:
    for left, where in ((0, "at"), (100, "away from")):
        outline = outline_through((left, 100), (300, 100), (300, 300), (left, 300))
        marked = client.quantify(scene().jpeg, outline=outline).wounds[0].cut_off
        record.expect(marked == (left == 0), f"A wound {where} the edge has cut_off = {left == 0}.")


@given("the replies to all labelled photos, and to a synthetic scene", target_fixture="assessments")
def all_replies(bench: Bench) -> list[QuantifyResponse]:
    outline = {"mask_png": encoded(scene().mask)}
    replies = {id(case.outcome): case.outcome for case in bench.scores if not case.refusal}
    answered = [reply for reply in replies.values() if isinstance(reply, QuantifyResponse)]
    return [bench.client.quantify(scene().jpeg, outline=outline, include_masks=True), *answered]


@then("in each bed, the tissues and the undetermined part make 100% to within the limit")
def shares_add_up(bench: Bench, record: Record, assessments: list[QuantifyResponse]) -> None:
    parts: list[QuantifyResponse | Wound] = [reply for reply in assessments if reply.wounds]
    parts += [wound for reply in assessments for wound in reply.wounds]
    totals = [
        sum(shares) + part.undetermined_percent
        for part in parts
        if (shares := [s.share_percent for s in part.surfaces if s.name in BED_TISSUES])
    ]
    described = any(name in bench.surfaces for name in BED_TISSUES)
    record.expect(
        bool(totals) == described, "Shares are given if, and only if, tissues are assessed."
    )
    gap = max((abs(total - 100) for total in totals), default=0)
    record.judge("gap_percent", f"Largest gap from 100%, of {len(totals)} sums", gap)


@then("the share of tissue on the wrong side of the bed's edge meets the limit")
def tissues_in_place(record: Record, assessments: list[QuantifyResponse]) -> None:
    misplaced = marked = 0
    for reply in assessments:
        bed, inner, outer = (found_mask(reply, n) for n in (["wound"], BED_TISSUES, PERIWOUND))
        assert bed is not None and inner is not None and outer is not None
        misplaced += int(np.count_nonzero((inner & ~bed) | (outer & bed)))
        marked += int(np.count_nonzero(inner | outer))
    record.judge(
        "misplaced", "Share of tissue pixels on the wrong side", misplaced / max(marked, 1)
    )
