"""`woundgauge labels`."""

import numpy as np
import pytest
from PIL import Image

from workbench.support import RED, area, iou, run, saved, write_photo, write_published
from woundgauge_verification.datasets import find_datasets
from woundgauge_verification.datasets.formats import read_export

# This box renders at exactly two pixels for each of the photo's.
BOX = (0, 0, 350, 300)


@pytest.fixture
def script(tmp_path):
    write_published(tmp_path / "set")

    def script(edits, *cases, box=BOX):
        common = ["--work", tmp_path / "work"]
        crop = ["--box", ",".join(map(str, box))] if box else []
        run("labels", "render", *(cases or ["set/a"]), "--data", tmp_path, *common, *crop)
        out = ["--out", tmp_path / "labels", "--annotator", "ana"]
        return run("labels", "apply", "-", *common, *out, stdin=edits)

    return script


def test_tissues_are_clipped_to_the_published_bed_and_the_unseen_is_unsure(script, tmp_path):
    script("""
        case set/a published
        slough 0,0 200,0 200,600 0,600  # the left half
        fill granulation
        maceration rim 20
        note dim
    """)
    mask, record = saved(tmp_path / "labels")
    assert iou(mask == 3, area((40, 40, 100, 140))) > 0.98
    assert np.array_equal(np.isin(mask, [2, 3]), area(RED))
    assert iou(mask == 7, area((30, 30, 170, 150)) & ~area(RED)) > 0.95
    assert np.array_equal(mask == 255, ~area(BOX))
    assert (record["kind"], record["started_from"], record["note"]) == ("model", "published", "dim")
    assert (tmp_path / "work" / "set-a.check.png").exists()
    labels, _ = find_datasets([tmp_path])
    assert not labels.by_people(labels.cases[0])
    assert np.array_equal(labels.reference(labels.cases[0])["wound"].present, area(RED))


def test_region_numbers_mean_what_was_rendered(script, tmp_path):
    script("case set/a blank", box=None)
    with np.load(tmp_path / "work" / "set-a.npz") as view:
        regions, box = view["regions"], view["box"]
    assert box.tolist() == [4, 4, 196, 176]
    inside = np.unique(regions[160:470, 160:540])
    script(f"case set/a blank\nnecrosis {' '.join(map(str, inside))}", box=None)
    assert iou(saved(tmp_path / "labels")[0] == 4, area(RED)) > 0.9


def test_the_bed_can_be_corrected_and_a_second_crop_added(script, tmp_path):
    script("case set/a published\nfill slough\nnone brush 20 120,120\nbone! brush 20 400,400")
    script("case set/a saved\nundetermined all", box=(100, 100, 400, 300))
    mask, _ = saved(tmp_path / "labels")
    assert [mask[60, 60], mask[60, 150], mask[120, 150], mask[200, 200]] == [0, 3, 1, 1]
    assert np.array_equal(mask == 255, area((350, 0, 400, 100)))


@pytest.mark.parametrize(
    "line", ["pus 3", "slough 999", "slough 5-2", "slough 3,4", "slough 1,1 5000,1 9,9", "slough"]
)
def test_a_bad_line_refuses_only_its_case(script, tmp_path, line):
    result = script(f"case set/a blank\n{line}\ncase set/b published", "set")
    assert result.exit_code == 1
    assert "set/a: line 2" in result.output
    assert [case.id for case in find_datasets([tmp_path / "labels"])[0].cases] == ["set-b"]


def test_a_folder_of_photos_can_be_scripted(script, tmp_path):
    write_photo(tmp_path / "loose" / "left heel.jpg", on_its_side=True)
    script("case loose/left heel.jpg blank\nwound 80,80 319,80 319,279 80,279", "loose")
    (dataset,) = find_datasets([tmp_path / "labels"])
    assert dataset.cases[0].image.samefile(tmp_path / "loose" / "left heel.jpg")
    assert np.array_equal(dataset.reference(dataset.cases[0])["wound"].present, area(RED))


def test_contact_sheets_hold_the_chosen_cases(tmp_path):
    write_published(tmp_path / "set", "abc")
    sheet = ["labels", "sheet", "set", "--data", tmp_path, "--columns", 2, "--rows", 1]
    assert len(run(*sheet, "--to", tmp_path / "all").output.split()) == 2
    assert len(run(*sheet, "--to", tmp_path / "one", "--where", "group=g-b").output.split()) == 1
    assert "No case" in run(*sheet, "--to", tmp_path / "none", "--split", "test").output


@pytest.mark.parametrize("file_format", ["coco", "labelme"])
def test_an_export_reads_back_as_the_same_masks(script, tmp_path, file_format):
    script("case set/a published\nbone 150,100 290,130 200,250\nfill slough\ncallus rim 12")
    mask, _ = saved(tmp_path / "labels")
    to = tmp_path / "export"
    export = ["labels", "export", tmp_path / "labels", "--annotator", "ana", "--to", to]
    export += ["--format", file_format]
    assert "--data" in run(*export).output
    assert run(*export, "--data", tmp_path).exit_code == 0
    assert "not empty" in run(*export, "--data", tmp_path).output

    (path,) = to.glob("*.json")
    (drawing,) = read_export(path, None)
    assert Image.open(to / drawing.photo).size == drawing.size
    assert '"kind": "model"' in path.read_text()
    expected = {"wound": [3, 5], "slough": [3], "bone": [5], "callus": [8], "unsure": [255]}
    assert {shape.label for shape in drawing.shapes} == set(expected)
    for name, values in expected.items():
        shapes = [shape for shape in drawing.shapes if shape.label == name]
        assert np.array_equal(drawing.paint(shapes, drawing.size), np.isin(mask, values)), name
