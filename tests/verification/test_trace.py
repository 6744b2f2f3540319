import re
from pathlib import Path

import pytest

from verification.made_up import FakeDevice, result_of, run
from woundgauge import WoundgaugeError
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.trace.scenarios import stamp
from woundgauge_verification.trace.trace import Trace, trace_folders
from woundgauge_verification.verification import verify

ITEMS = """format_version = 1
[[hazard]]
id = "HAZ-OWN"
harm = "Harm."
software_item = "item"
cause = "Cause."
control = "Control."
[[requirement]]
id = "REQ-OWN"
title = "Own"
text = "Necrosis overlaps."
controls = ["HAZ-OWN"]
role = "claim"
claim = "necrosis"
limits = { mean_iou = "> 0.9" }
"""
GIVEN = "Given the device's findings of necrosis on all photos that people labelled"
THEN = "Then the mean IoU of the photos that have it meets the limit"
SCENARIO = f"  @REQ-OWN\n  Scenario: Own\n    {GIVEN}\n    {THEN}\n"


@pytest.fixture
def own(tmp_path):
    """Writes a stamped trace of one hazard, requirement and scenario."""
    folder = tmp_path / "trace"
    (folder / "protocols").mkdir(parents=True)

    def write(items=ITEMS, scenarios=SCENARIO):
        (folder / "own.toml").write_text(items)
        (folder / "protocols" / "own.feature").write_text(f"Feature: Own\n{scenarios}")
        stamp(folder / "protocols" / "own.feature", Trace.load([folder]).requirements)
        return folder

    return write


def test_the_projects_trace_is_whole():
    assert list(Trace.load(trace_folders()).faults()) == []


def test_the_tests_that_a_requirement_names_exist():
    for requirement in Trace.load(trace_folders()).requirements.values():
        for path, _, name in (test.partition("::") for test in requirement.shown_by):
            source = (Path(__file__).parents[2] / path).read_text()
            assert not name or re.search(rf"def {name}\(", source), requirement.id


@pytest.mark.parametrize(
    ("items", "scenarios", "fault"),
    [
        (ITEMS, "", "no scenario tests it"),
        (ITEMS, SCENARIO + f"  Scenario: Stray\n    {GIVEN}\n", "needs the tag"),
        (ITEMS.replace('["HAZ-OWN"]', "[]"), SCENARIO, "no requirement controls this hazard"),
        (ITEMS.replace('["HAZ-OWN"]', "[]"), SCENARIO, "it controls no hazard"),
        (ITEMS.replace('["HAZ-OWN"]', '["HAZ-X"]'), SCENARIO, "there is no hazard HAZ-X"),
        (
            ITEMS + '[[anomaly]]\nid="ANO-A"\nrequirements=["REQ-X"]\ntext="t"',
            SCENARIO,
            "known req",
        ),
    ],
)
def test_an_orphan_at_either_end_is_a_fault(own, items, scenarios, fault):
    assert any(fault in found for _, found in Trace.load([own(items, scenarios)]).faults())


def test_two_scenarios_of_one_name_are_refused(own):
    with pytest.raises(WoundgaugeError, match="same name"):
        own(ITEMS, SCENARIO * 2)


def test_a_requirement_that_changed_since_its_stamp_fails(own, clinic):
    folder, device = own(), FakeDevice([clinic])
    assert run(device, [clinic.root], "REQ-OWN", traces=[folder]).verdicts["REQ-OWN"] == "PASS"
    (folder / "own.toml").write_text(ITEMS.replace("> 0.9", "> 0.1"))
    report = run(device, [clinic.root], "REQ-OWN", traces=[folder])
    assert (report.verdicts["REQ-OWN"], report.passed) == ("FAIL", False)
    assert "has changed since" in report.trace_faults[0]


@pytest.mark.parametrize(
    ("items", "scenarios", "cause"),
    [
        (ITEMS, SCENARIO.replace(THEN, ""), "checked nothing"),
        (ITEMS, SCENARIO.replace(THEN, "Then pigs fly"), "pigs fly"),
        (ITEMS.replace(" }", ', pixel_auc = "> 0.8" }'), SCENARIO, "no scenario judged pixel_auc"),
    ],
)
def test_a_scenario_that_does_not_test_its_requirement_fails(own, clinic, items, scenarios, cause):
    report = run(FakeDevice([clinic]), [clinic.root], "REQ-OWN", traces=[own(items, scenarios)])
    result = result_of(report, "REQ-OWN")
    assert result.verdict == "FAIL"
    assert cause in " ".join([*result.faults, result.scenarios[0].reason])


@pytest.mark.parametrize(
    ("verified", "everything", "passed"),
    [((), False, True), (("necrosis",), False, False), ((), True, False)],
)
def test_only_what_is_claimed_decides_a_default_run(own, clinic, verified, everything, passed):
    device = FakeDevice([clinic], lambda mask: mask & False, verified)
    report = verify(Bench(device, [clinic]), Trace.load([own()]), everything=everything)
    assert (report.passed, report.verdicts["REQ-OWN"]) == (passed, "FAIL")


def test_a_claim_without_a_criterion_fails_the_run(own, clinic):
    report = verify(Bench(FakeDevice([clinic]), [clinic]), Trace.load([own()]))
    assert (report.passed, report.trace_faults) == (False, ["wound: no criterion backs this claim"])


def test_what_the_api_cannot_show_stays_not_run(own, clinic):
    items = ITEMS + '[[requirement]]\nid="REQ-GPU"\ntitle="t"\ntext="t"\ncontrols=["HAZ-OWN"]\n'
    trace = Trace.load([own(items + 'role="target"\nnot_run="There is no GPU."')])
    report = verify(Bench(FakeDevice([clinic], verified=()), [clinic]), trace)
    assert (report.passed, report.verdicts["REQ-GPU"]) == (True, "NOT RUN")
