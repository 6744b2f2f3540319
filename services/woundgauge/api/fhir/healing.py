"""A healing assessment's observations and report."""

from woundgauge.api.fhir.resources import Bundle, Json, loinc, own, quantity, snomed
from woundgauge.api.fhir.wound import ASSESSMENT_PANEL, size_panel, tissue_observation
from woundgauge.healing.moment import Moment
from woundgauge.healing.observation import weakest

_VERDICTS = {
    "improving": snomed("390771008", "Improving"),
    "worsening": snomed("390772001", "Deteriorating"),
}


def healing_report(bundle: Bundle, reply: Json) -> str:
    version, trend, advice = reply.get("software_version", ""), reply["trend"], reply["advice"]
    results = []
    for visit in reply["visits"]:
        bundle.time = str(Moment.parse(visit["time"]))
        bundle.use_device(version, visit.get("bundle_digest") or reply["bundle_digest"])
        results.append(bundle.observe(ASSESSMENT_PANEL, hasMember=_visit(bundle, visit)))
    bundle.use_device(version, reply["bundle_digest"])
    verdict = _VERDICTS.get(trend["verdict"]) or own(trend["verdict"])
    results += [_trend(bundle, trend, verdict), _advice(bundle, advice, provisional=False)]
    if "provisional_advice" in reply:
        results.append(_advice(bundle, reply["provisional_advice"], provisional=True))
    flags = (flag["message"] for flag in reply.get("flags", []))
    conclusions = (advice["summary"], trend["summary"], *flags)
    return bundle.report(ASSESSMENT_PANEL, results, *conclusions, conclusionCode=[verdict])


def _visit(bundle: Bundle, visit: Json) -> list[Json | None]:
    members = [size_panel(bundle, visit.get("size", {}))]
    if visit.get("closed"):
        members.append(bundle.observe(own("closed"), evidence="caller_supplied", valueBoolean=True))
    for tissue in visit.get("tissues", []):
        evidence = weakest((tissue["evidence"], tissue.get("share_evidence")))
        found = tissue["name"], tissue["seen"], tissue.get("share_percent"), evidence
        members.append(tissue_observation(bundle, *found))
    members.append(_push(bundle, visit["push"], own("push", "PUSH 3.0 total"), ""))
    if "provisional_push" in visit:
        code = own("provisional-push", "Provisional PUSH 3.0 total")
        members.append(_push(bundle, visit["provisional_push"], code, "investigational"))
    return members


def _push(bundle: Bundle, push: Json, code: Json, evidence: str) -> Json:
    unknown = {
        "system": "http://terminology.hl7.org/CodeSystem/data-absent-reason",
        "code": "unknown",
    }

    def points(name: str) -> Json:
        known = name in push
        return (
            {"valueInteger": push[name]} if known else {"dataAbsentReason": {"coding": [unknown]}}
        )

    parts = [
        {"code": own(f"push-{part}", f"PUSH {part} points"), **points(f"{part}_points")}
        for part in ("size", "exudate", "tissue")
    ]
    return bundle.observe(code, evidence=evidence, component=parts, **points("total"))


def _trend(bundle: Bundle, trend: Json, verdict: Json) -> Json:
    size, parts = trend.get("size", {}), []
    if size:
        since = size["points"][0]["time"]
        code = own(
            "area-reduction", f"Reduction in {size['measure'].replace('_', ' ')} since {since}"
        )
        parts.append(
            {"code": code, "valueQuantity": quantity(size["area_reduction"]["percent"], "%")}
        )
    if "four_week" in size:
        parts.append({"code": own("four-week-flag"), "valueBoolean": size["four_week"]["flagged"]})
    if "edge_advance_mm_per_week" in size:
        advance = quantity(size["edge_advance_mm_per_week"], "mm/wk")
        parts.append({"code": own("edge-advance"), "valueQuantity": advance})
    if closing := size.get("projected_closing"):
        period = {"start": closing["earliest"], "end": closing["latest"]}
        parts.append({"code": own("projected-closing"), "valuePeriod": period})
    return bundle.observe(
        loinc("89253-9", "Trend"),
        trend["summary"],
        evidence=size.get("evidence", ""),
        valueCodeableConcept=verdict,
        component=parts,
    )


def _advice(bundle: Bundle, advice: Json, provisional: bool) -> Json:
    parts = [(own("review-urgency"), own(advice["urgency"]))]
    for rule in advice.get("rules", []):
        kind = "provisional-rule" if rule.get("provisional") else "rule"
        parts.append((own(kind), own(rule["id"], rule["text"])))
    missing = [f"Missing: {', '.join(advice['missing'])}."] if "missing" in advice else []
    return bundle.observe(
        own("provisional-" * provisional + "debridement-advice"),
        advice["summary"],
        *missing,
        evidence="investigational" * provisional,
        valueCodeableConcept=own(advice["debridement"]),
        method={"text": f"woundgauge rule table, version {advice['rules_version']}"},
        component=[{"code": code, "valueCodeableConcept": value} for code, value in parts],
    )
