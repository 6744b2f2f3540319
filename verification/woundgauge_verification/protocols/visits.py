"""Healing requests from the short text of a scenario, and made-up earlier replies for them.

"site=heel day=0 area_cm2=4; day=28 photo.area=2 photo.slough=30" is a course of two visits. A name
is a field of the request, of a visit or of one of its parts; `?` takes an answer back.
"""

import json
from datetime import date, timedelta
from typing import Any

from woundgauge.surfaces import SURFACES
from woundgauge.v1 import healing_pb2 as pb

Fields = dict[str, Any]
_FIRST_DAY = date(2025, 1, 1)
_PARTS: dict[str, Any] = {
    "clinical": pb.ClinicalData,
    "findings": pb.ClinicianFindings,
    "by_hand": pb.HandMeasurement,
}
_ENUMS = ("aetiology", "site", "exudate", "perfusion")
NO_SIGNS = (
    "site=trunk temperature_celsius=37 white_cells_per_mm3=8000 pus=false odour=false "
    "spreading_redness=false fluctuance=false"
)
CLEAN_BED = "bone_seen=false necrosis_seen=false slough_seen=false"


def day(number: float) -> str:
    return (_FIRST_DAY + timedelta(number)).isoformat()


def pairs(text: str) -> Fields:
    """A value is JSON where it can be, and None for `?`."""

    def value(word: str) -> Any:
        try:
            return json.loads(word)
        except ValueError:
            return None if word == "?" else word

    return {name: value(word) for name, word in (pair.split("=") for pair in text.split())}


def request_from(text: str) -> Fields:
    request: Fields = {"visits": []}
    for part in filter(str.strip, text.split(";")):
        given = {name: value for name, value in pairs(part).items() if value is not None}
        visit: Fields = {"time": day(given.pop("day", 0))}
        photo = {n.removeprefix("photo."): given.pop(n) for n in [*given] if n.startswith("photo.")}
        if photo:
            visit["earlier_reply"] = made_up_reply(**photo)
        for name, value in given.items():
            if name in _ENUMS and isinstance(value, str):
                value = f"{name}_{value}".upper()
            owner = next(
                (p for p, kind in _PARTS.items() if name in kind.DESCRIPTOR.fields_by_name), None
            )
            if name in ("aetiology", "site"):
                request[name] = value
            else:
                (visit.setdefault(owner, {}) if owner else visit)[name] = value
        request["visits"].append(visit)
    return request


def made_up_reply(
    area: float = 6,
    *,
    wounds: int = 1,
    scale: str = "marker",
    error: float = 10,
    cut_off: bool = False,
    bundle: str = "made-up",
    outline: str = "verified",
    tissues: str = "verified",
    **shares: float,
) -> Fields:
    """Rectangles, 3 wide to 2 high, in pixels of 1 mm. Each wound is half the one before."""
    shares = dict.fromkeys(SURFACES[1:], 0.0) | shares if shares else {}

    def wound(number: int) -> Fields:
        cm2 = area / 2 ** (number - 1)
        width, height = (cm2 * 1.5) ** 0.5, (cm2 / 1.5) ** 0.5
        corners = [(0, 0), (width, 0), (width, height), (0, height)]
        bed = {
            "name": "wound",
            "evidence": f"EVIDENCE_{outline.upper()}",
            "area_px": 100 * cm2,
            "outline": [{"points": [{"x": 10 * x, "y": 10 * y} for x, y in corners]}],
        }
        if scale != "none":
            bed |= {"area_cm2": cm2, "perimeter_cm": 2 * (width + height)}
            bed["area_uncertainty_cm2"] = cm2 * error / 100 or None
        evidence = f"EVIDENCE_{tissues.upper()}"
        surfaces = [
            {"name": name, "evidence": evidence, "share_percent": share, "area_px": cm2 * share}
            for name, share in shares.items()
        ]
        return {"number": number, "bed": bed, "surfaces": surfaces, "cut_off": cut_off}

    to_mm = {"source": f"SCALE_SOURCE_{scale.upper()}", "pixel_to_mm": [1, 0, 0, 0, 1, 0, 0, 0, 1]}
    return {
        "bundle_digest": bundle,
        "finding": "FINDING_OPEN_WOUND" if wounds else "FINDING_NO_OPEN_WOUND_FOUND",
        "wounds": [wound(number + 1) for number in range(wounds)],
        "scale": None if scale == "none" else to_mm,
    }
