"""What the server refuses, and what it leaves on disk."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from starlette.testclient import TestClient

from workbench.support import HEIGHT, WIDTH, contents, run, saved, write_photo, write_published
from woundgauge_lab.workbench.browser.app import create_app
from woundgauge_lab.workbench.browser.serve import default_out, photos_within
from woundgauge_lab.workbench.browser.workspace import Workspace
from woundgauge_lab.workbench.classes import read_classes
from woundgauge_lab.workbench.store import LabelStore
from woundgauge_verification.datasets import find_datasets

OWN = "http://127.0.0.1:8765"


class Api:
    def __init__(self, folder, out=None, annotator="ana", classes=None, sources=(), **options):
        out = out or default_out(folder)
        self.warnings = []
        entries = photos_within(folder, out, "train", sources, self.warnings.append)
        self.workspace = Workspace(entries, LabelStore(out, classes), annotator, **options)
        self.http = TestClient(create_app(self.workspace), OWN)
        self.ids = list(self.workspace.entries)

    def call(self, action, photo="leg", body=None, headers=None):
        method, address = "GET" if body is None else "POST", f"/api/{self.workspace.id}/{action}"
        return self.http.request(
            method, address, params={"photo": photo}, json=body, headers=headers
        )

    def change(self, runs=(0, 10, 2), photo="leg", headers=None, **fields):
        body = {"id": "c", "size": [WIDTH, HEIGHT], "runs": runs, "seconds": 2, "finished": True}
        return self.call("change", photo, body | fields, headers)


@pytest.fixture
def folder(tmp_path):
    write_photo(tmp_path / "photos" / "leg.png")
    return tmp_path / "photos"


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
        {"host": "other.example:8765", "origin": "http://other.example:8765"},
    ],
)
def test_other_origins_are_refused(folder, headers):
    api = Api(folder)
    replies = [
        api.http.get("/api/session", headers=headers),
        api.call("picture", headers=headers),
        api.change(headers=headers),
    ]
    assert {reply.status_code for reply in replies} <= {400, 403}
    assert not (folder / "annotators").exists()
    assert api.change(headers={"origin": OWN, "sec-fetch-site": "same-origin"}).is_success


def test_paths_outside_the_folder_are_refused(folder, tmp_path):
    write_photo(tmp_path / "private" / "secret.png")
    (folder / "link.png").symlink_to(tmp_path / "private" / "secret.png")
    (folder / "linked").symlink_to(tmp_path / "private")
    api = Api(folder)
    assert api.ids == ["leg"]
    assert "link.png" in api.warnings[0]
    for photo in ("link", "secret", "../private/secret.png", str(tmp_path / "private/secret.png")):
        assert api.call("picture", photo).status_code == 404
        assert api.change(photo=photo).status_code == 404
    for path in ("/%2e%2e/app.py", "/..%2fapp.py", "/leg.png"):
        assert api.http.get(path).status_code == 404


def test_a_dataset_cannot_lead_outside_its_folder(tmp_path):
    write_photo(tmp_path / "secret.png")
    root = write_published(tmp_path / "set", ["a"])
    with (root / "cases.csv").open("a") as cases:
        cases.write("\nb,../secret.png,,tune,g\n../../c,a.png,,tune,g")
    api = Api(root)
    assert len(api.ids) == 2
    assert api.change(photo=api.ids[1]).is_success
    assert saved(tmp_path / "set-labels")[0].any()


def test_a_published_dataset_is_left_as_it_is(tmp_path):
    root = write_published(tmp_path / "set")
    before = contents(root)
    assert Api(root).change(photo="set-a").is_success
    assert contents(root) == before
    _, labels = find_datasets([tmp_path])
    (case,) = labels.cases
    assert (case.image, case.split, case.group) == (root / "a.png", "tune", "g-a")
    assert labels.reference(case)["granulation"].present.sum() == 10
    assert Api(labels.root, sources=[root]).call("label", "set-a").json()["runs"] == [0, 10, 2]

    refused = run("label", root, "--annotator", "ana", "--out", root)
    assert "labels of its own" in refused.output
    assert contents(root) == before


def test_labels_of_loose_photos_can_go_elsewhere(folder, tmp_path):
    before = contents(folder)
    Api(folder, tmp_path / "out").change()
    assert contents(folder) == before
    assert find_datasets([tmp_path / "out"])[0].cases[0].image.samefile(folder / "leg.png")


def test_a_label_stays_with_its_photo_when_a_namesake_is_added(folder):
    Api(folder).change()
    write_photo(folder / "leg.jpg")
    write_photo(folder / "patient-7" / "leg.png")
    api = Api(folder)
    entries = {entry.name: entry for entry in api.workspace.entries.values()}
    assert sorted(entries) == ["leg.jpg", "leg.png", "patient-7/leg.png"]
    assert entries["leg.png"].id == "leg"
    assert entries["patient-7/leg.png"].row["group"] == "patient-7"
    for name in api.ids:
        assert api.change(photo=name).is_success
    assert len(find_datasets([folder])[0].annotations) == 3


def test_a_table_saved_from_a_spreadsheet_keeps_its_splits_and_columns(folder):
    Api(folder).change()
    table = "id;image;split;group;site\r\nleg;./leg.png;test;p1;heel\r\n"
    (folder / "cases.csv").write_text(table, "utf-8-sig")
    write_photo(folder / "toe.png")
    Api(folder).change(photo="toe")
    leg, toe = find_datasets([folder])[0].cases
    assert (leg.split, leg.columns["site"], toe.split) == ("test", "heel", "train")


@pytest.mark.parametrize(
    "fields",
    [
        {"runs": [0, 5, 3, WIDTH * HEIGHT, 1, 2]},
        {"runs": [-1, 5, 2]},
        {"runs": [0, 5, 99]},
        {"runs": [0, 5]},
        {"size": [HEIGHT, WIDTH]},
        {"seconds": -1},
    ],
)
def test_a_bad_change_alters_nothing(folder, fields):
    api = Api(folder)
    api.change()
    before = contents(folder)
    assert api.change(id="next", **fields).status_code == 400
    assert contents(folder) == before


@pytest.mark.parametrize(
    "fields",
    [{"box": [0, 0, 999, 9]}, {"method": "magic"}, {"parameters": {"regions": 10**9}}],
)
def test_a_bad_proposal_is_refused(folder, fields):
    asked = {"box": [0, 0, 50, 50], "method": "slic"} | fields
    assert Api(folder).call("regions", body=asked).status_code == 400


@pytest.mark.parametrize("method", ["slic", "felzenszwalb", "quickshift", "k-means"])
@pytest.mark.parametrize("box", [[0, 0, 1, 1], [0, 0, 3, 200], [20, 20, 84, 84]])
def test_any_view_has_regions(folder, method, box):
    reply = Api(folder).call("regions", body={"box": box, "method": method})
    cells = np.frombuffer(reply.content, np.uint16)
    assert cells.size == (box[2] - box[0]) * (box[3] - box[1])
    assert cells.min() == 1


def test_a_change_sent_twice_counts_once(folder):
    api = Api(folder)
    api.change()
    assert api.change().json()["seconds"] == 2


def test_two_servers_of_one_annotator_merge(folder):
    servers = [Api(folder), Api(folder)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda n: servers[n % 2].change([n, 1, 3], id=str(n)), range(12)))
    assert (saved(folder)[0] == 3).sum() == 12


@pytest.mark.parametrize("writes", range(6))
def test_a_crash_at_any_write_leaves_a_readable_dataset(folder, monkeypatch, writes):
    api, left, replace = Api(folder), iter(range(writes)), os.replace

    def replace_until_the_crash(*paths):
        if next(left, None) is None:
            raise OSError("No space left on device")
        replace(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_until_the_crash)
        assert api.change().status_code == 500
    assert not any(dataset.annotations for dataset in find_datasets([folder]))
    assert Api(folder).change().is_success
    assert list(find_datasets([folder])[0].annotations) == ["leg"]


def test_a_replaced_or_damaged_photo_is_named_and_its_label_kept(folder):
    Api(folder).change()
    Image.new("RGB", (90, 90)).save(folder / "leg.png")
    (folder / "torn.jpg").write_bytes(b"not a photo")
    api = Api(folder)
    assert "was the photo replaced" in api.change(size=[90, 90]).text
    assert api.call("picture", "torn").status_code == 400
    assert saved(folder)[0].shape == (HEIGHT, WIDTH)


def test_the_server_keeps_an_annotator_blind(folder):
    Api(folder, annotator="ben").change()
    api = Api(folder, blind=True)
    assert api.call("label").json()["runs"] == []
    assert "Finish your own" in api.call("review", body={}).text
    assert "blind" in api.call("prediction", body={}).text


def test_an_annotator_keeps_their_kind(folder):
    Api(folder, kind="model").change()
    assert Api(folder).workspace.kind == "model"
    refused = run("label", folder, "--annotator", "ana", "--kind", "clinician")
    assert "has labelled as a model" in refused.output


def test_an_annotators_name_is_no_path(folder):
    assert "annotator's name" in run("label", folder, "--annotator", "../ana").output


TENDON = '[[classes]]\nname = "tendon"\nvalue = 9\ncolour = "#00ffcc"\n'


def test_classes_are_configurable_and_kept_with_the_labels(folder, tmp_path):
    (tmp_path / "classes.toml").write_text(TENDON)
    Api(folder, classes=read_classes(tmp_path / "classes.toml")).change([0, 4, 9, 4, 2, 255])
    assert [each.name for each in LabelStore(folder).classes] == ["tendon", "unsure"]
    (dataset,) = find_datasets([folder])
    tendon = dataset.reference(dataset.cases[0])["tendon"]
    assert (tendon.present.sum(), (~tendon.known).sum()) == (4, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TENDON, "other classes"),
        (TENDON.replace("tendon", "Sehne"), "a to z"),
        (TENDON + TENDON, "another class has"),
        (TENDON.replace("9", "255"), "is for the class unsure"),
        (TENDON.replace("colour", "color"), "color"),
    ],
)
def test_classes_that_would_change_a_labels_meaning_are_refused(folder, tmp_path, text, cause):
    Api(folder).change()
    (path := tmp_path / "classes.toml").write_text(text)
    assert cause in run("label", folder, "--annotator", "ben", "--classes", path).output
