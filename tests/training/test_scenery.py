import csv

import numpy as np
from PIL import Image

from woundgauge_lab.training.scenery import write_dataset
from woundgauge_verification.datasets import find_datasets


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_makes_a_repeatable_dataset_without_copies_or_meat(tmp_path):
    rng = np.random.default_rng(0)
    packages = tmp_path / "packages"
    textures = packages / "sweethome3d/textures"
    kept = {"carpet1", "carpet2", "oak", "pine", "rust", "slate"}
    for name in [*sorted(kept), "steak"]:
        save(textures / f"{name}.png", rng.integers(256, size=(200, 240, 3), dtype=np.uint8))
    Image.open(textures / "oak.png").resize((480, 400)).save(textures / "resized.png")
    apple = np.full((60, 60, 4), (255, 0, 0, 255), np.uint8)
    save(packages / "tuxpaint-stamps-default/stamps/food/apple.png", apple)

    count = write_dataset(packages, tmp_path / "first")
    write_dataset(packages, tmp_path / "second")

    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    (dataset,) = find_datasets([tmp_path / "first"])
    assert len(dataset.cases) == count
    with (tmp_path / "first/cases.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert {row["origin"] for row in rows} == {f"sweethome3d/textures/{name}.png" for name in kept}
    assert len({(row["group"], row["split"]) for row in rows if "carpet" in row["origin"]}) == 1
    collages = [Image.open(tmp_path / "first" / r["image"]) for r in rows if "collage" in r["id"]]
    assert collages
    for collage in collages:
        assert (np.abs(np.asarray(collage) - np.array([255, 0, 0])).max(axis=2) < 10).sum() > 500
