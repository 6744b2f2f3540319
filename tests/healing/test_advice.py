"""Properties of the rule table. The scenarios in healing-advice.feature walk its paths."""

from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from woundgauge.healing.rules import RULES, VERSION
from woundgauge.v1 import healing_pb2 as pb

ROOT = Path(__file__).parents[2]
YES_NO = ("true", "false")
ANSWERS = {
    "site": ("heel", "foot", "leg", "trunk"),
    "aetiology": ("pressure", "diabetic_foot"),
    "temperature_celsius": (35, 37, 39),
    "white_cells_per_mm3": (3000, 8000, 15000),
    "perfusion": ("adequate", "poor"),
    "granulation_percent": (10, 60),
    **dict.fromkeys(("pus", "odour", "spreading_redness", "fluctuance"), YES_NO),
    **dict.fromkeys(("bone_seen", "slough_seen"), YES_NO),
}
NECROSIS = ("", "necrosis_seen=false", "necrosis_seen=true", "dry_stable_eschar=true")
SIGNS = (
    *(f"{name}=true" for name in ("pus", "odour", "spreading_redness", "fluctuance", "bone_seen")),
    *("temperature_celsius=39", "temperature_celsius=35"),
    *("white_cells_per_mm3=15000", "white_cells_per_mm3=3000"),
)
TREATING = (pb.DEBRIDEMENT_DRESSINGS, pb.DEBRIDEMENT_CONSIDER, pb.DEBRIDEMENT_SURGICAL)


def written(choices):
    return st.tuples(*(st.sampled_from([f"{n}={v}" for v in vs]) for n, vs in choices.items())).map(
        " ".join
    )


answers = st.tuples(
    written({name: (*values, "?") for name, values in ANSWERS.items()}), st.sampled_from(NECROSIS)
).map(lambda parts: "area_cm2=4 " + " ".join(parts))
photos = written(
    {f"photo.{name}": (0, 30) for name in ("granulation", "slough", "necrosis")}
    | {"photo.bone": (0, 5), "photo.tissues": ("verified", "investigational")}
)
many = settings(max_examples=300, deadline=None, derandomize=True, database=None)


@many
@given(answers, st.just("") | photos, st.sampled_from(SIGNS))
def test_adding_a_sign_of_infection_never_lowers_the_urgency(assess, known, photo, sign):
    before, after = assess(f"{known} {photo}"), assess(f"{known} {photo} {sign}")
    assert after.advice.urgency >= max(before.advice.urgency, pb.URGENCY_ROUTINE)
    if sign.startswith(("temperature", "white")):
        assert after.advice.urgency == pb.URGENCY_URGENT


@many
@given(answers, photos)
def test_an_investigational_surface_may_only_raise_the_review(assess, known, photo):
    without = assess(known).advice
    with_it = assess(f"{known} {photo} photo.tissues=investigational").advice
    assert with_it.urgency >= without.urgency
    assert with_it.debridement == without.debridement


@many
@given(answers, st.sampled_from(sorted(ANSWERS.keys() - {"aetiology"})))
@example("site=trunk slough_seen=true pus=true", "site")
def test_advice_given_without_an_answer_holds_whatever_the_answer(assess, known, name):
    known += " aetiology=?"
    blind = assess(f"{known} {name}=?").advice
    for value in ANSWERS[name]:
        informed = assess(f"{known} {name}={value}").advice
        if blind.debridement in (*TREATING, pb.DEBRIDEMENT_NOT_NEEDED):
            assert informed.debridement == blind.debridement
        if blind.urgency == pb.URGENCY_ROUTINE:
            assert informed.urgency == pb.URGENCY_ROUTINE
    if blind.debridement == pb.DEBRIDEMENT_CANNOT_TELL or blind.urgency == pb.URGENCY_UNDETERMINED:
        assert blind.missing


def test_the_manual_prints_the_table_and_a_scenario_fires_each_rule():
    manual = (ROOT / "docs/healing.md").read_text("utf-8")
    scenarios = (ROOT / "requirements_trace/protocols/healing-advice.feature").read_text("utf-8")
    rows = [
        f"| `{rule.id}` | {rule.text} | {rule.urgency or '-'} | {rule.debridement or '-'} |"
        for rule in RULES
    ]
    assert "\n".join(rows).replace("_", " ") in manual
    assert f"## Rule table, version {VERSION}\n" in manual
    assert all(rule.id in scenarios for rule in RULES)
