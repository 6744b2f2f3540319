"""The method `ExportFhir`, and the reports of single photos."""

import re

from woundgauge.api.fhir.healing import healing_report
from woundgauge.api.fhir.resources import Bundle, Json, own, quantity
from woundgauge.api.fhir.wound import (
    ASSESSMENT_PANEL,
    sign_observation,
    size_panel,
    tissue_observation,
)
from woundgauge.api.plain import invalid_field, to_plain
from woundgauge.healing.moment import Moment
from woundgauge.v1 import healing_pb2 as pb

_REFERENCE = r"((https?://[!-~]{1,200}/)?Patient/|urn:uuid:)[A-Za-z0-9.-]{1,64}"


def export_fhir(device: object, request: pb.ExportFhirRequest) -> pb.ExportFhirResponse:
    """Everything comes from the reply, which may be of another device than this one."""
    kind = request.WhichOneof("assessment")
    if kind is None:
        raise invalid_field("assessment", "give healing, quantification or classification")
    if request.subject and not re.fullmatch(_REFERENCE, request.subject):
        raise invalid_field("subject", "give a reference such as Patient/123")
    if request.time and kind == "healing":
        raise invalid_field("time", "a healing reply has its own times")
    try:
        bundle = Bundle(request.subject, request.time and str(Moment.parse(request.time)))
    except ValueError as error:
        raise invalid_field("time", str(error)) from None
    reply = to_plain(getattr(request, kind), "outline", "quantification")
    try:
        bundle.use_device(reply["software_version"], reply["bundle_digest"])
        return pb.ExportFhirResponse(bundle_json=_REPORTS[kind](bundle, reply))
    except (KeyError, ValueError):
        raise invalid_field(kind, "it is not a whole reply, as the device gave it") from None


def _quantification_report(bundle: Bundle, reply: Json) -> str:
    found = bundle.observe(
        own("open-wound-found"),
        evidence=reply["wound"]["evidence"],
        valueBoolean=reply["finding"] == "open_wound",
    )
    results = [found]
    for wound in reply.get("wounds", []):
        members = [size_panel(bundle, wound["bed"] | {"cut_off": wound["cut_off"]})]
        for surface in wound.get("surfaces", []):
            seen, share = surface["area_px"] > 0, surface.get("share_percent")
            members.append(
                tissue_observation(bundle, surface["name"], seen, share, surface["evidence"])
            )
        note = f"Wound {wound['number']} of this photo."
        results.append(bundle.observe(ASSESSMENT_PANEL, note, hasMember=members))
    signs = (each for each in reply.get("surfaces", []) if each.get("share_of") == "photo")
    results += [sign_observation(bundle, sign) for sign in signs]
    return bundle.report(ASSESSMENT_PANEL, results, _sentence(reply["summary"]))


def _classification_report(bundle: Bundle, reply: Json) -> str:
    probability = quantity(reply["ulcer_probability"], "1")
    found = bundle.observe(
        own("ulcer-seen"),
        evidence=reply["evidence"],
        valueBoolean=reply["finding"] == "ulcer",
        component=[{"code": own("ulcer-probability"), "valueQuantity": probability}],
    )
    return bundle.report(own("ulcer-detection"), [found], _sentence(reply["summary"]))


def _sentence(summary: str) -> str:
    return f"{summary[0].upper()}{summary[1:].removesuffix('.')}."


_REPORTS = {
    "healing": healing_report,
    "quantification": _quantification_report,
    "classification": _classification_report,
}
