import json

import numpy as np
import pytest
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO

from woundgauge import WoundgaugeError
from woundgauge_verification.datasets.formats import read_export
from woundgauge_verification.datasets.formats.drawing import Arealess

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")

PHOTOS_AND_SHAPES = {
    "coco-labelme/annotations.json": (3, 12),
    "cvat-real/mask_annotations.xml": (1, 3),
    "datumaro/annotations.xml": (6, 12),
    "datumaro/instances_val.json": (1, 2),
    "labelme/2011_000006.json": (1, 10),
    "labelme/apc2016_obj3.json": (1, 4),
    "labelme/primitives.json": (1, 8),
    "via1/unit_test_annotation1.csv": (3, 12),
    "via1/unit_test_annotation2.json": (3, 12),
    "via2/via_export_coco.json": (6, 18),
    "via2/via_export_csv.csv": (6, 18),
    "via2/via_export_json.json": (6, 18),
    "via2-polygon/via_export_json.json": (1, 19),
}
# Area and centre of each label by `shapes_to_label` of Labelme 6.3.1, which needs Qt to install.
BY_LABELME = {
    "primitives": {
        "rectangle": (25857, 314.8, 84.4),
        "circle": (8144, 194.5, 83.5),
        "polygon": (11085, 121.3, 361.9),
        "line": (514, 174.5, 200.5),
        "point": (97, 345.0, 174.0),
        "line_strip": (2341, 450.1, 253.0),
        "octagon": (7275, 466.1, 354.3),
    },
    "2011_000006": {"person": (35323, 232.2, 204.4), "sofa": (14001, 263.6, 194.7)},
    "apc2016_obj3": {"shelf": (620641, 582.3, 389.2), "mead_index_cards": (35925, 576.0, 460.3)},
}


def painted(drawing, label=None, size=None):
    shapes = [s for s in drawing.shapes if label in (None, s.label) and not isinstance(s, Arealess)]
    return drawing.paint(shapes, size or drawing.size or (1100, 1100))


def iou(first, second):
    return (first & second).sum() / (first | second).sum()


def read(tmp_path, content, suffix=".json", **options):
    path = tmp_path / f"export{suffix}"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return read_export(path, **options)


def test_every_sample_export_imports(shared):
    folder, found = shared / "formats", {}
    for path in folder.glob("*/*"):
        if path.suffix in (".json", ".xml", ".csv"):
            drawings = read_export(path)
            assert all(painted(drawing).any() for drawing in drawings), path
            shapes = sum(len(drawing.shapes) for drawing in drawings)
            found[path.relative_to(folder).as_posix()] = (len(drawings), shapes)
    assert found == PHOTOS_AND_SHAPES


@pytest.mark.parametrize("name", BY_LABELME)
def test_labelme_masks_are_those_of_labelme(shared, name):
    (drawing,) = read_export(shared / "formats" / "labelme" / f"{name}.json")
    for label, (area, x, y) in BY_LABELME[name].items():
        rows, columns = np.nonzero(painted(drawing, label))
        assert len(rows) == pytest.approx(area, rel=0.002)
        assert (columns.mean(), rows.mean()) == pytest.approx((x, y), abs=0.1)


@pytest.mark.parametrize("name", ["coco-labelme/annotations.json", "datumaro/instances_val.json"])
def test_coco_masks_are_those_of_pycocotools(shared, name):
    coco = COCO(shared / "formats" / name)
    drawings = {drawing.photo: drawing for drawing in read_export(shared / "formats" / name)}
    for image_id, annotations in coco.imgToAnns.items():
        drawing = drawings[coco.imgs[image_id]["file_name"]]
        for shape, annotation in zip(drawing.shapes, annotations, strict=True):
            assert shape.label == coco.cats[annotation["category_id"]]["name"]
            assert iou(drawing.paint([shape], drawing.size), coco.annToMask(annotation) > 0) == 1


def test_compressed_coco_runs_are_read(tmp_path):
    truth = np.random.default_rng(0).random((6, 8)) > 0.5
    runs = coco_mask.encode(np.asfortranarray(truth))
    export = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 8, "height": 6}],
        "categories": [{"id": 1, "name": "wound"}],
        "annotations": [
            {
                "image_id": 1,
                "category_id": 1,
                "segmentation": runs | {"counts": runs["counts"].decode()},
            }
        ],
    }
    assert (painted(read(tmp_path, export)[0]) == truth).all()


@pytest.mark.parametrize(
    "names",
    [
        ("via1/unit_test_annotation1.csv", "via1/unit_test_annotation2.json"),
        ("via2/via_export_csv.csv", "via2/via_export_json.json"),
        ("via2/via_export_coco.json", "via2/via_export_json.json"),
    ],
)
def test_the_forms_of_one_via_project_give_the_same_masks(shared, names):
    for first, second in zip(*(read_export(shared / "formats" / n) for n in names), strict=True):
        assert first.photo == second.photo
        assert iou(painted(first), painted(second, size=first.size)) == 1


def test_cvat_shapes(tmp_path):
    xml = """<annotations><image name="a.jpg" width="100" height="60">
      <mask label="mask" rle="1, 2, 2, 1" left="10" top="20" width="3" height="2"/>
      <box label="box" xtl="30" ytl="25" xbr="70" ybr="35" rotation="90"/>
      <ellipse label="ellipse" cx="50" cy="30" rx="40" ry="25"/><tag label="tag"/>
    </image></annotations>"""
    (drawing,) = read(tmp_path, xml, ".xml")
    assert np.argwhere(painted(drawing, "mask")).tolist() == [[20, 11], [20, 12], [21, 12]]
    assert np.ptp(np.argwhere(painted(drawing, "box")), axis=0) == pytest.approx((39, 9), abs=1)
    assert painted(drawing, "ellipse").sum() == pytest.approx(np.pi * 40 * 25, rel=0.05)


def studio(kind, value, **annotation):
    result = {"type": kind, "value": {kind: ["wound"], **value}}
    result |= {"original_width": 8, "original_height": 6}
    return {
        "data": {"image": "/data/upload/3/0a1b2c3d-left%20heel.jpg"},
        "annotations": [{"result": [result], **annotation}],
    }


def test_label_studio_brush_strokes_are_read(tmp_path):
    # Made by `mask2rle` of label-studio-sdk 2.1.6.
    rle = list(bytes.fromhex("000000c0391bfe2700c27ff6c0309ffdb00c27ff88c023ffc36000"))
    truth = np.zeros((6, 8), bool)
    truth[1:4, 2:7] = truth[5, 0] = True
    (drawing,) = read(tmp_path, [studio("brushlabels", {"rle": rle})])
    assert drawing.photo == "left heel.jpg"
    assert (painted(drawing) == truth).all()


def test_label_studio_turns_a_rectangle_about_its_corner(tmp_path):
    box = {"x": 50, "y": 0, "width": 50, "height": 50, "rotation": 90}
    tasks = [studio("rectanglelabels", box), studio("rectanglelabels", box, was_cancelled=True)]
    (drawing,) = read(tmp_path, tasks)
    corners = drawing.shapes[0].points
    assert (corners[:, 0].max(), corners[:, 1].min()) == pytest.approx((4, 0))


def via(shape, attributes):
    region = {"shape_attributes": shape, "region_attributes": attributes}
    return {"a": {"filename": "a.jpg", "regions": [region]}}


BOX = {"name": "rect", "x": -5, "y": 2, "width": 10, "height": 4}


def test_via_shapes_may_leave_the_photo_and_use_check_boxes(tmp_path):
    export = via(BOX, {"kind": {"wound": True}, "note": "left"})
    (drawing,) = read(tmp_path, export, label_attribute="kind")
    assert painted(drawing, "wound", (20, 20)).sum() == 5 * 4


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        ("", ".json", "Expecting value"),
        ({"hello": 1}, ".json", "no export of"),
        ([{"image": "a.jpg"}], ".json", "JSON-MIN"),
        ({"shapes": [], "imageWidth": 10**6, "imageHeight": 10**6}, ".json", "megapixels"),
        (via(BOX, {"kind": "wound", "note": "left"}), ".json", "label_attribute"),
        (via(BOX | {"x": float("nan")}, {}), ".json", "not a number"),
        ("<annotations><track/></annotations>", ".xml", "for images"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><annotations>&b;</annotations>', ".xml", "Entities"),
        ("a,b\n1,2", ".csv", "'filename' is missing"),
    ],
)
def test_a_bad_export_is_refused_with_its_file_and_cause(tmp_path, content, suffix, cause):
    with pytest.raises(WoundgaugeError, match=f"export{suffix}: .*{cause}"):
        read(tmp_path, content, suffix)


def test_an_open_line_is_never_taken_for_an_area(tmp_path):
    (drawing,) = read(tmp_path, via({"name": "polyline"}, {"kind": "wound"}))
    with pytest.raises(ValueError, match="draw it as a polygon"):
        drawing.paint(drawing.shapes, (9, 9))
