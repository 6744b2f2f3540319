"""Steps about healing. `protocols.visits` explains the text that describes a course."""

import math
from collections import Counter, defaultdict
from typing import Any

from google.protobuf.json_format import MessageToDict
from pytest_bdd import parsers, then, when

from woundgauge import Client, WoundgaugeError
from woundgauge.v1 import healing_pb2 as pb
from woundgauge_verification.metrics import estimates
from woundgauge_verification.protocols import series
from woundgauge_verification.protocols.bench import Bench, answer
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.scenes import scene
from woundgauge_verification.protocols.visits import (
    CLEAN_BED,
    NO_SIGNS,
    day,
    pairs,
    request_from,
)

Healing = pb.AssessHealingResponse | WoundgaugeError
_USUAL = {
    "a course has": "",
    "a patient without signs of infection has": NO_SIGNS,
    "a clean, uninfected wound on the trunk has instead": f"{NO_SIGNS} {CLEAN_BED}",
}
_UNWRITABLE: dict[str, list[dict[str, Any]]] = {
    "no visit": [],
    "201 visits": [{"time": day(-n), "by_hand": {"area_cm2": 1}} for n in range(201)],
    "17 photos": [{"time": day(n), "photo": b"?"} for n in range(17)],
    "a file that is no photo": [{"time": day(0), "photo": b"?" * 100}],
    "a photo and an earlier reply": [{"time": day(0), "photo": b"?", "earlier_reply": {}}],
    "an empty earlier reply": [{"time": day(0), "earlier_reply": {}}],
    "a scale without a photo": [{"time": day(0), "scale": {"mm_per_pixel": 1}}],
    "a marker of 2 mm": [{"time": day(0), "photo": b"?", "scale": {"marker_side_mm": 2}}],
}
_RIGHT_VERDICTS = {0.5: "improving", 1: "stalled", 2: "worsening"}


@when(parsers.re(f"(?P<usual>{'|'.join(_USUAL)}) (?P<text>.*=.*)"), target_fixture="healing")
def assess_course(client: Client, usual: str, text: str) -> Healing:
    return answer(client.assess_healing, **request_from(f"{_USUAL[usual]} {text}"))


@when(parsers.parse("a healing request holds {what}"), target_fixture="healing")
def assess_unwritable(client: Client, what: str) -> Healing:
    return answer(client.assess_healing, visits=_UNWRITABLE[what])


@when(
    "a synthetic wound beside a marker is assessed with its true outline", target_fixture="healing"
)
def assess_photo(client: Client) -> Healing:
    outline = {"polygons": [{"points": [{"x": x, "y": y} for x, y in scene().outline]}]}
    photo = {"photo": scene().jpeg, "scale": {"marker_side_mm": 20}, "outline": outline}
    return client.assess_healing(visits=[{"time": day(0), **photo}])


def _reply(healing: Healing) -> pb.AssessHealingResponse:
    if isinstance(healing, WoundgaugeError):
        raise healing
    return healing


@then(parsers.parse("the assessment has {text}"))
def assessment_has(record: Record, healing: Healing, text: str) -> None:
    """`latest` is the last visit. A list is written with commas, and `?` is an absent field."""
    fields = MessageToDict(_reply(healing), preserving_proto_field_name=True)
    fields["latest"] = fields["visits"][-1]
    for path, expected in pairs(text).items():
        found: Any = fields
        for name in path.split("."):
            found = found[int(name)] if isinstance(found, list) else (found or {}).get(name)
        if isinstance(found, list):
            names = (i if isinstance(i, str) else i.get("id", i.get("reason")) for i in found)
            found = ",".join(name.rpartition(".")[2] for name in names)
        elif isinstance(found, str) and path.endswith(
            ("verdict", "urgency", "debridement", "evidence")
        ):
            found = found.partition("_")[2].lower()
        if isinstance(found, float) and type(expected) in (int, float):
            found = expected if math.isclose(found, expected, abs_tol=0.005) else found
        held = found == expected
        record.expect(held, f"{path} is {'absent' if expected is None else expected}.")
        if not held:
            record.note(f"{path} was {found}.")


@then(parsers.parse("the course is refused, naming {field}"))
def course_refused(record: Record, healing: Healing, field: str) -> None:
    refusal = healing if isinstance(healing, WoundgaugeError) else WoundgaugeError("", "")
    blames_caller = refusal.code in ("INVALID_ARGUMENT", "RESOURCE_EXHAUSTED")
    named = refusal.metadata.get("field") == field and refusal.message.startswith(field)
    record.expect(blames_caller and named, f"The refusal names {field}.")
    record.note(refusal.message)


@then("the photo's reply, sent back as an earlier reply, gives the same size")
def reply_serves_again(client: Client, record: Record, healing: Healing) -> None:
    [first] = _reply(healing).visits
    again = client.assess_healing(visits=[{"time": day(0), "earlier_reply": first.quantification}])
    near = math.isclose(first.size.area_cm2, scene().area_cm2, rel_tol=0.02)
    record.expect(near, "The area is within 2% of the truth.")
    record.expect(again.visits[0].size == first.size, "The size is the same.")


@then("as FHIR it is a preliminary report with observations and a device, and its area is coded")
def exported(client: Client, record: Record, healing: Healing) -> None:
    [visit] = _reply(healing).visits
    for name, reply in (("healing", _reply(healing)), ("quantification", visit.quantification)):
        resources = [entry["resource"] for entry in client.export_fhir(reply)["entry"]]
        statuses = {(each["resourceType"], each.get("status")) for each in resources}
        wanted = {
            ("DiagnosticReport", "preliminary"),
            ("Observation", "preliminary"),
            ("Device", None),
        }
        record.expect(statuses == wanted, f"The {name} bundle has these resources and statuses.")
        [area] = (r["valueQuantity"] for r in resources if "89260-4" in str(r.get("code")))
        same = math.isclose(area["value"], visit.size.area_cm2, rel_tol=1e-3)
        record.expect(same and area["code"] == "cm2", f"It has the {name} area as LOINC 89260-4.")


@then(
    parsers.parse(
        "for {count:d} real wounds, halved, kept and doubled, the verdicts meet the limit"
    )
)
def synthetic_series(bench: Bench, record: Record, count: int) -> None:
    wounds = series.real_wounds(bench, count)
    if not wounds:
        record.not_run("No dataset has a labelled wound with room to double.")
    outcomes = bench.each(
        lambda seed: series.verdicts(bench.client, wounds[seed], [*_RIGHT_VERDICTS], seed),
        range(len(wounds)),
    )
    right = [found[f] == verdict for found in outcomes for f, verdict in _RIGHT_VERDICTS.items()]
    groups = [wound.case.group for wound in wounds for _ in _RIGHT_VERDICTS]
    record.judge("right", "Right verdicts, synthetic series", estimates.rate(right, groups))
    names = (*_RIGHT_VERDICTS.values(), "cannot tell", "not measured")
    tallies = {factor: Counter(found[factor] for found in outcomes) for factor in _RIGHT_VERDICTS}
    rows = [(f"x {factor}", *(tally[name] for name in names)) for factor, tally in tallies.items()]
    record.table("Verdicts on synthetic series", ("True area", *names), rows)
    record.note(
        "Synthetic: real photos, warped, then turned, relit and tilted by up to "
        f"{series.MOST_TILT_DEGREES} degrees. A missed wound and 'cannot tell' count as wrong."
    )


@then(parsers.parse("each patient of {name} is assessed over all visits, with no size trend"))
def real_patients(bench: Bench, record: Record, name: str) -> None:
    patients = defaultdict(list)
    for case in bench.cases(bench.dataset(name)):
        patients[case.group].append(case)
    if not patients:
        record.not_run(f"{name} has no photos in this split.")
    record.note("The visits are numbered, not dated; they are sent as a week apart.")
    for patient, cases in patients.items():
        visits = [
            {"time": day(7 * int(case.columns["visit"])), "photo": case.image.read_bytes()}
            for case in cases
            if case.image
        ]
        reply = bench.client.assess_healing(visits=visits)
        measured = sum(visit.HasField("quantification") for visit in reply.visits)
        record.expect(measured == len(cases), f"All {len(cases)} visits of {patient} are assessed.")
        silent = reply.trend.verdict == pb.VERDICT_CANNOT_TELL and not reply.trend.HasField("size")
        sizeless = not any(visit.HasField("size") for visit in reply.visits)
        record.expect(silent and sizeless, f"{patient} has no size, and the verdict 'cannot tell'.")
