import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from verification.made_up import make_dataset, make_labels, write_rows
from woundgauge import WoundgaugeError
from woundgauge.cli import main
from woundgauge_verification.datasets import Dataset, find_datasets, finding, with_model_labels
from woundgauge_verification.datasets.cases import read_cases
from woundgauge_verification.datasets.check import find_faults

CLEAN = "id,image,split,group\n007,images/é.jpg,test,g1\n"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def check(*folders):
    return CliRunner().invoke(main, ["dataset", "check", *map(str, folders)])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        'Our cases,,,\n,,,\nID, Image ,Split,Group,,\n"007", images\\é.jpg ,Test,g1,,\n,,,,,\n\n',
    ],
)
def test_cases_as_a_spreadsheet_saves_them_read_like_the_clean_file(tmp_path, text):
    (tmp_path / "clean.csv").write_bytes(CLEAN.encode())
    (tmp_path / "saved.csv").write_bytes(text.encode())
    assert read_cases(tmp_path / "saved.csv") == read_cases(tmp_path / "clean.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1252"), "save it as UTF-8"),
        (b"", "no line names the columns"),
        (CLEAN.replace("test", "val").encode(), "line 2: split is 'val'"),
        (CLEAN.replace("g1", "").encode(), "line 2: group is empty"),
        (CLEAN.replace("g1", "g,1").encode(), "line 2: there are more cells"),
        ((CLEAN + "007,b.jpg,test,g2").encode(), "line 3: the id '007' is used twice"),
    ],
)
def test_unusable_cases_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "cases.csv").write_bytes(content)
    with pytest.raises(WoundgaugeError, match=cause):
        read_cases(tmp_path / "cases.csv")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("ignore", "ignores", "wound.ignores"), ("title", "format_version = 2\ntitle", "upgrade")],
)
def test_a_description_that_would_be_misread_is_refused(clinic, old, new, cause):
    edit(clinic.root / "dataset.toml", old, new)
    with pytest.raises(WoundgaugeError, match=cause):
        Dataset.load(clinic.root)


def test_a_sound_dataset_passes_its_check(clinic):
    result = check(clinic.root)
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "No faults.")


def test_the_check_names_every_fault(clinic):
    root = clinic.root
    (root / "images/c00.png").unlink()
    (root / "masks/c01.png").unlink()
    Image.new("L", (80, 70)).save(root / "masks/c02.png")
    Image.new("L", (80, 80), 9).save(root / "masks/c03.png")
    (root / "images/c04.png").write_bytes(b"nothing")
    edit(root / "cases.csv", "test,clinic-5\n", "train,clinic-6\n")
    edit(root / "cases.csv", "test,clinic-7\n", "tune,clinic-7\n")
    shutil.copy(root / "images/c07.png", root / "images/c08.png")
    result = check(root)
    causes = [
        "c00.png is missing",
        "c01.png: No such file",
        "80 x 70",
        "mask value 9",
        "not a JPEG",
    ]
    causes += ["share the group clinic-6", "c07 (tune) and clinic/c08 (test) share the photo"]
    lines = result.output.splitlines()[1:]
    assert result.exit_code == 1
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))


def test_the_check_knows_the_shipped_bundles_training_photos(clinic, shared):
    shutil.copy(shared / "data/fuseg/images/t0011.jpg", clinic.root / "images/c00.png")
    assert "clinic/c00 (test): the bundle was trained on the photo" in check(clinic.root).output


def test_a_folder_without_datasets_is_refused(tmp_path):
    assert "dataset.toml" in check(tmp_path).output


def test_masks_in_set_colours_allow_for_a_soft_brush(tmp_path):
    root = make_dataset(tmp_path / "painted", 1, 0).root
    (root / "dataset.toml").write_text('title = "t"\n[surfaces.wound]\ncolours = ["#FF0000"]')
    paint = np.zeros((80, 80, 4), np.uint8)
    paint[9:31, 9:31], paint[10:30, 10:30] = (255, 0, 0, 90), (250, 3, 0, 255)
    Image.fromarray(paint).save(root / "masks/c00.png")
    dataset = Dataset.load(root)
    assert dataset.reference(dataset.cases[0])["wound"].present.sum() == 400
    paint[50:60, 50:60] = (0, 0, 255, 255)
    Image.fromarray(paint).save(root / "masks/c00.png")
    assert "no surface has the colour #0000ff" in next(find_faults(dataset))


@pytest.fixture
def drawn(tmp_path):
    """One photo, 80 wide and 100 high once upright, and a function that outlines it in Labelme."""
    root = tmp_path / "drawn"
    (root / "nurse").mkdir(parents=True)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (100, 80)).save(root / "IMG 1.jpg", exif=exif)
    write_rows(
        root / "cases.csv", [{"id": "a", "image": "IMG 1.jpg", "split": "test", "group": "g"}]
    )
    text = 'title = "t"\nannotations = "nurse"\n[surfaces.wound]\nlabels = ["wound"]'
    (root / "dataset.toml").write_text(text)

    def outline(label="Wound ", size=(80, 100)):
        shape = {"label": label, "shape_type": "rectangle", "points": [[0, 90], [9, 99]]}
        export = {"imagePath": "..\\IMG 1.jpg", "imageWidth": size[0], "imageHeight": size[1]}
        (root / "nurse" / "1.json").write_text(json.dumps(export | {"shapes": [shape]}))
        return Dataset.load(root)

    return outline


def test_an_export_is_matched_to_its_case_and_painted_upright(drawn):
    dataset = drawn()
    wound = dataset.reference(dataset.cases[0])["wound"].present
    assert (wound.shape, wound.sum(), wound[90:, :10].all()) == ((100, 80), 100, True)


def test_an_export_that_ignored_the_rotation_is_refused(drawn):
    assert "EXIF rotation" in next(find_faults(drawn(size=(100, 80))))


def test_a_mistyped_label_is_refused_and_not_read_as_no_wound(drawn):
    assert "no surface has the label 'wuond'" in next(find_faults(drawn("wuond")))


def test_labels_borrow_their_photos_and_are_not_by_people(clinic):
    make_labels(clinic.root.parent / "labels", clinic, {"a": lambda values: values})
    _, labels = find_datasets([clinic.root.parent])
    assert labels.cases[0].image == clinic.cases[0].image
    assert not labels.by_people(labels.cases[0]) and clinic.by_people(clinic.cases[0])


def test_a_person_outvotes_any_number_of_models(clinic):
    root = clinic.root.parent / "labels"
    make_labels(root, clinic, {"a": np.zeros_like, "b": np.zeros_like})
    make_labels(root, clinic, {"nurse": lambda values: values}, kind="clinician")
    _, labels = find_datasets([root.parent])
    assert labels.by_people(labels.cases[0])
    assert labels.reference(labels.cases[0])["wound"].present.any()


def test_an_unfinished_label_is_skipped(clinic):
    make_labels(clinic.root.parent / "labels", clinic, {"a": lambda v: v}, finished=False)
    _, labels = find_datasets([clinic.root.parent])
    assert labels.reference(labels.cases[0]) == {}
    assert "no finished label" in next(find_faults(labels))


def test_a_label_cannot_move_its_photo_to_another_split(clinic):
    root = clinic.root.parent / "labels"
    make_labels(root, clinic, {"a": lambda values: values})
    edit(root / "cases.csv", "test", "train")
    with pytest.raises(WoundgaugeError, match="its source clinic/c00 is in test"):
        find_datasets([root.parent])


def test_the_projects_labels_join_only_where_their_photos_are(clinic, tmp_path, monkeypatch):
    make_labels(tmp_path / "shipped", clinic, {"a": lambda values: values}, kind="person")
    monkeypatch.setattr(finding, "packaged", lambda _: tmp_path / "shipped")
    _, labels = with_model_labels([clinic])
    assert (labels.name, labels.by_people(labels.cases[0])) == ("model-labelled", False)
    other = make_dataset(tmp_path / "other", 1, 0)
    assert with_model_labels([other]) == [other]


def test_a_mistyped_class_is_a_fault_and_another_label_is_not(tmp_path):
    root = make_dataset(tmp_path / "classes", 3, 0).root
    (root / "dataset.toml").write_text('title = "t"\n[classes]\nulcer = ["ulcer"]')
    labels = zip(Dataset.load(root).cases, ["Ulcer", "ulcer.", "burn"], strict=True)
    write_rows(root / "cases.csv", [c.columns | {"label": text, "mask": ""} for c, text in labels])
    (fault,) = find_faults(Dataset.load(root))
    assert "c01: its label 'ulcer.' is in no class" in fault
