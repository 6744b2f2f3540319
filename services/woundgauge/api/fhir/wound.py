"""One wound's size and tissues, in the codes of HL7's Skin and Wound Assessment guide."""

from woundgauge.api.fhir.resources import Bundle, Json, loinc, own, quantity, snomed
from woundgauge.surfaces import BED_TISSUES

ASSESSMENT_PANEL = loinc("39135-9", "Wound assessment panel")
_SIZES = {
    "area_cm2": (loinc("89260-4", "Area of wound"), "cm2"),
    "length_cm": (loinc("39126-8", "Length of wound, along its longest axis"), "cm"),
    "width_cm": (loinc("39125-0", "Width of wound, across its longest axis"), "cm"),
    "perimeter_cm": (own("perimeter"), "cm"),
    "head_to_toe_cm": (own("head-to-toe-extent", "Head-to-toe extent"), "cm"),
    "side_to_side_cm": (own("side-to-side-extent", "Side-to-side extent"), "cm"),
}
_TISSUES = {
    "granulation": snomed("225541009", "Granulation"),
    "slough": snomed("449746002", "Slough"),
    "necrosis": snomed("421306004", "Necrotic eschar"),
    "bone": snomed("3138006", "Bone"),
    "epithelial": snomed("449743005", "Epithelialisation"),
    "maceration": snomed("3644009", "Maceration"),
}


def size_panel(bundle: Bundle, size: Json) -> Json | None:
    """`size` has the fields of a `WoundSize`."""
    cut_off, evidence = size.get("cut_off", False), size.get("evidence", "investigational")
    notes = ["The wound is cut off by the frame."] * cut_off
    members = [
        bundle.observe(
            code, *notes, evidence=evidence, valueQuantity=quantity(size[name], unit, cut_off)
        )
        for name, (code, unit) in _SIZES.items()
        if name in size
    ]
    panel = loinc("72287-6", "Wound size panel")
    return bundle.observe(panel, evidence=evidence, hasMember=members) if members else None


def sign_observation(bundle: Bundle, sign: Json) -> Json:
    """`sign` has the fields of a `Surface`. We know no standard code for a manufacturer's name."""
    parts = {"share-of-photo": quantity(sign["share_percent"], "%")}
    if "area_cm2" in sign:
        parts["sign-area"] = quantity(sign["area_cm2"], "cm2", sign["cut_off"])
    seen = sign["area_px"] > 0
    return bundle.observe(
        own(f"sign-{sign['name']}-seen", f"Sign seen: {sign['name']}"),
        evidence=sign["evidence"],
        valueBoolean=seen,
        component=[{"code": own(code), "valueQuantity": v} for code, v in parts.items() if seen],
    )


def tissue_observation(
    bundle: Bundle, name: str, seen: bool, share_percent: float | None, evidence: str
) -> Json:
    if not seen:  # coded as an appearance of 0%, it could be read as present
        return bundle.observe(own(f"{name}-seen"), evidence=evidence, valueBoolean=False)
    if name in BED_TISSUES:
        code, share_code = (
            loinc("72371-8", "Wound bed appearance"),
            loinc("72370-0", "Share of bed"),
        )
    else:
        code, share_code = own("periwound-finding"), own("share-of-bed-and-periwound")
    shares = [] if share_percent is None else [quantity(share_percent, "%")]
    return bundle.observe(
        code,
        evidence=evidence,
        valueCodeableConcept=_TISSUES.get(name) or own(name),
        component=[{"code": share_code, "valueQuantity": share} for share in shares],
    )
