"""Steps about a manufacturer's own surfaces."""

import numpy as np
from pytest_bdd import given, then

from woundgauge import Client
from woundgauge.surfaces import SURFACES
from woundgauge.v1.quantification_pb2 import DENOMINATOR_PHOTO, QuantifyResponse, Surface
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.protocols.scenes import scene, scene_without_wound
from woundgauge_verification.protocols.scoring import encoded, found_mask


def _measured(reply: QuantifyResponse) -> dict[str, Surface]:
    return {each.name: each for each in reply.surfaces if each.share_of == DENOMINATOR_PHOTO}


@given("the bundle's signs", target_fixture="signs")
def signs_described(bench: Bench, record: Record) -> list[str]:
    signs = [name for name in bench.surfaces if name not in SURFACES]
    return signs or record.not_run("The bundle has no signs.")


@then("every reply measures each sign as a share of the photo, and under no wound")
def signs_apart(record: Record, signs: list[str], assessments: list[QuantifyResponse]) -> None:
    listed = all([*_measured(reply)] == signs for reply in assessments)
    record.expect(listed, f"Each of {len(assessments)} replies has every sign's share.")
    under = {s.name for reply in assessments for wound in reply.wounds for s in wound.surfaces}
    record.expect(under.isdisjoint(signs), "No wound lists a sign.")


@then("the gap between a sign's area and its mask's meets the limit")
def areas_match_masks(record: Record, assessments: list[QuantifyResponse]) -> None:
    gaps = [
        abs(np.count_nonzero(mask) - sign.area_px) / mask.size
        for reply in assessments
        for name, sign in _measured(reply).items()
        if (mask := found_mask(reply, [name])) is not None
    ]
    record.judge("area_gap", "Largest gap, as a share of the photo", max(gaps, default=np.nan))


@then("the signs are the same with the caller's outline, and are assessed on skin without a wound")
def signs_need_no_wound(client: Client, record: Record, signs: list[str]) -> None:
    own, supplied = (
        _measured(client.quantify(scene().jpeg, outline=outline))
        for outline in (None, {"mask_png": encoded(scene().mask)})
    )
    record.expect(own == supplied, "The caller's outline changes no sign.")
    bare = client.quantify(scene_without_wound())
    record.expect(not bare.wounds and [*_measured(bare)] == signs, "Signs need no wound.")
