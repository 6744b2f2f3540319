import json

import pytest
from click.testing import CliRunner

from woundgauge.cli import main
from woundgauge.phantom import draw_phantom

VISITS = """
format_version = 1
aetiology = "diabetic_foot"
[[visits]]
time = 2025-03-29T09:00:00
photo = "later.jpg"
wound_number = 1
clinical = { temperature_celsius = 39, exudate = "light" }
[[visits]]
time = 2025-03-01
earlier_reply = "first.json"
wound_number = 1
"""


def run(*arguments, **options):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, phantom):
    folder = tmp_path_factory.mktemp("visits")
    (folder / "first.jpg").write_bytes(phantom.jpeg)
    (folder / "later.jpg").write_bytes(draw_phantom(wound_radius_mm=12, size=(1200, 900)).jpeg)
    (folder / "first.json").write_text(
        run("assess", folder / "first.jpg", "--json", "--marker-mm", 20).stdout
    )
    (folder / "visits.toml").write_text(VISITS, "utf-8-sig")
    return folder


def test_a_file_of_visits_is_assessed_and_exported(folder):
    text = run("heal", folder / "visits.toml", "--marker-mm", 20).stdout
    assert text.startswith("Urgent review.")
    assert "Improving: " in text and "FLAGGED" in text and "visits.0.clinical.pus" in text
    printed = run("heal", folder / "visits.toml", "--marker-mm", 20, "--json").stdout
    assert ["quantification" in visit for visit in json.loads(printed)["visits"]] == [False, True]
    lines = run("fhir", input=printed + (folder / "first.json").read_text()).stdout.splitlines()
    assert [json.loads(line)["resourceType"] for line in lines] == ["Bundle"] * 2


def test_visits_may_be_options_and_go_to_a_server(folder, web_server):
    visits = (
        "--visit",
        "2025-03-01",
        folder / "first.json",
        "--visit",
        "2025-03-29",
        folder / "later.jpg",
    )
    text = run("heal", *visits, "--server", web_server.address).stdout
    assert "Cannot tell" in text and "no scale" in text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "clinical.temperature_celsius = 98.6",
            "visits.0.clinical.temperature_celsius: give degrees",
        ),
        ("clinical.fever = true", "visits.0.clinical.fever: there is no such field"),
        ("clinical.exudate = 'lots'", "one of none, light, moderate, heavy"),
        ("photo = 'gone.jpg'", "gone.jpg"),
        ("photo = 'bad.toml'", "bad.toml: "),
        ("earlier_reply = 'first.jpg'", "first.jpg: "),
        ("by_hand.area_cm2 = 4,5", "line 3"),
    ],
)
def test_a_fault_in_the_file_is_one_clear_line(folder, content, cause):
    (folder / "bad.toml").write_text(f"[[visits]]\ntime = 2025-03-01\n{content}\n")
    result = run("heal", folder / "bad.toml")
    assert result.exit_code == 1 and cause in result.stderr and not result.stdout


@pytest.mark.parametrize("content", ["", "[]", '{"photo": "a.jpg", "refusal": {}}', "a table"])
def test_fhir_refuses_what_is_no_assessment(content):
    result = run("fhir", input=content)
    assert result.exit_code == 1 and not result.stdout
