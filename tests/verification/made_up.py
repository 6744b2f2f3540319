"""Synthetic datasets, and a device whose answers a test decides."""

import csv
import hashlib
import json

import numpy as np
from PIL import Image

from woundgauge.v1 import common_pb2, device_pb2, quantification_pb2
from woundgauge_verification.datasets import Dataset, find_datasets
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.scoring import encoded
from woundgauge_verification.trace.trace import Trace, trace_folders
from woundgauge_verification.verification import verify

SIDE = 80
SURFACES = """
[surfaces.wound]
values = [1, 2]
ignore = [255]
[surfaces.necrosis]
values = [2]
ignore = [255]
"""


def write_rows(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]) if rows else ["id", "image", "split", "group"])
        writer.writeheader()
        writer.writerows(rows)


def make_dataset(root, wounds=22, healthy=3, groups=None, extra="", seed=0):
    """Square wounds with a necrotic core, all in the test split."""
    (root / "images").mkdir(parents=True)
    (root / "masks").mkdir()
    (root / "dataset.toml").write_text(f'title = "Synthetic"\n{extra}\n{SURFACES}')
    rng, rows = np.random.default_rng(seed), []
    for index in range(wounds + healthy):
        values = np.zeros((SIDE, SIDE), np.uint8)
        if index < wounds:
            left, top, side = rng.integers(10, 25, 3)
            values[top : top + side + 4, left : left + side + 4] = 1
            values[top + 2 : top + 8, left + 2 : left + 8] = 2
        colours = np.array([(205, 160, 135), (160, 40, 45), (30, 20, 20)])[values]
        photo = (colours + rng.integers(-15, 15, (SIDE, SIDE, 1))).astype(np.uint8)
        name = f"c{index:02}"
        Image.fromarray(photo).save(root / "images" / f"{name}.png")
        Image.fromarray(values).save(root / "masks" / f"{name}.png")
        paths = {"image": f"images/{name}.png", "mask": f"masks/{name}.png"}
        group = f"{root.name}-{index % (groups or wounds + healthy)}"
        rows.append({"id": name, **paths, "split": "test", "group": group})
    write_rows(root / "cases.csv", rows)
    return Dataset.load(root)


def make_labels(root, source, annotators, kind="model", finished=True):
    """Workbench labels of `source`'s photos. `annotators` maps a name to a change of the mask."""
    root.mkdir(exist_ok=True)
    text = f'format_version = 1\ntitle = "Labels"\nannotations = "annotators/*"\n{SURFACES}'
    (root / "dataset.toml").write_text(text)
    rows = [
        {"id": c.id, "source": f"{source.name}/{c.id}", "split": c.split, "group": c.group}
        for c in source.cases
    ]
    write_rows(root / "cases.csv", rows)
    for name, change in annotators.items():
        folder = root / "annotators" / name
        folder.mkdir(parents=True)
        for case in source.cases:
            values = np.array(Image.open(source.root / case.columns["mask"]))
            Image.fromarray(change(values)).save(folder / f"{case.id}.png")
            note = {"annotator": name, "kind": kind, "finished": finished, "started_from": "blank"}
            (folder / f"{case.id}.json").write_text(json.dumps(note))


class FakeDevice:
    """Stands in for the client. It knows each photo's reference, and answers `alter` of it."""

    def __init__(self, datasets, alter=lambda mask: mask, verified=("wound",), surfaces=None):
        self.alter, self.sent, self.outlines = alter, [], []
        self.truth = {}
        for dataset in reversed(datasets):
            for case in dataset.cases:
                if case.image and case.image.exists() and case.split == "test":
                    reference = dataset.reference(case).items()
                    self.truth[case.image.read_bytes()] = {n: x.present for n, x in reference}
        self.description = device_pb2.DescribeDeviceResponse(
            software_version="0",
            bundle_digest="f" * 64,
            backend="fake",
            training_data=[{"dataset": "elsewhere", "train_groups": ["other"]}],
            surfaces=[
                {"name": name, "evidence": common_pb2.EVIDENCE_INVESTIGATIONAL - (name in verified)}
                for name in surfaces or ("wound", "necrosis")
            ],
        )

    def trained_on(self, photo):
        digest = hashlib.sha256(photo.read_bytes()).hexdigest()[:16]
        self.description.training_data[0].train_photo_digests.append(digest)

    def describe(self):
        return self.description

    def quantify(self, photo, outline=None, **_):
        self.sent.append(photo)
        self.outlines.append(outline)
        truth = self.truth[photo]
        nothing = np.zeros_like(next(iter(truth.values())))
        masks = {s.name: self.alter(truth.get(s.name, nothing)) for s in self.description.surfaces}
        wound, *others = (
            {
                "name": name,
                "mask_png": encoded(mask),
                "probability_png": encoded(mask * np.uint16(60000)),
            }
            for name, mask in masks.items()
        )
        size = {"height_px": nothing.shape[0], "width_px": nothing.shape[1]}
        return quantification_pb2.QuantifyResponse(wound=wound, surfaces=others, quality=size)


def run(device, folders, *only, traces=(), datasets=None, **options):
    bench = Bench(device, datasets or find_datasets(folders), **options)
    return verify(bench, Trace.load(trace_folders(traces)), only=only)


def result_of(report, requirement):
    return next(r for r in report.requirements if r.requirement.id == requirement)


def figure_of(report, requirement, title):
    figures = (f for s in result_of(report, requirement).scenarios for f in s.figures)
    return next(figure for figure in figures if figure.title.startswith(title))
