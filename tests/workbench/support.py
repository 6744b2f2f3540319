"""Synthetic photos, and the workbench as its users reach it."""

import json
import re
import subprocess
import sys

import numpy as np
from click.testing import CliRunner
from PIL import ExifTags, Image

from woundgauge.cli import main

WIDTH, HEIGHT = 400, 300
RED, YELLOW, DARK = (40, 40, 160, 140), (240, 40, 340, 120), (260, 200, 320, 260)


def area(box):
    left, top, right, bottom = box
    mask = np.zeros((HEIGHT, WIDTH), bool)
    mask[top:bottom, left:right] = True
    return mask


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


def scene():
    pixels = np.full((HEIGHT, WIDTH, 3), (205, 165, 140), np.uint8)
    for box, colour in ((RED, (170, 30, 40)), (YELLOW, (235, 215, 70)), (DARK, (30, 25, 25))):
        pixels[area(box)] = colour
    return pixels


def write_photo(path, *, on_its_side=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture, exif = Image.fromarray(scene()), Image.Exif()
    if on_its_side:
        picture = picture.transpose(Image.Transpose.ROTATE_90)
        exif[ExifTags.Base.Orientation] = 6
    picture.save(path, quality=98, subsampling=0, exif=exif)


def write_published(root, ids=("a", "b")):
    """A dataset whose published wound is the red patch."""
    rows = ["id,image,mask,split,group"]
    for name in ids:
        write_photo(root / f"{name}.png")
        Image.fromarray(area(RED).astype(np.uint8)).save(root / f"{name}-mask.png")
        rows.append(f"{name},{name}.png,{name}-mask.png,tune,g-{name}")
    (root / "cases.csv").write_text("\n".join(rows))
    (root / "dataset.toml").write_text('title = "Synthetic"\n[surfaces.wound]\nvalues = [1]\n')
    return root


def saved(folder, annotator="ana", case="*"):
    (path,) = (folder / "annotators" / annotator).glob(f"{case}.png")
    return np.asarray(Image.open(path)), json.loads(path.with_suffix(".json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)


class Server:
    def __init__(self, folder, *options, annotator="ana", port=0):
        command = ["label", folder, "--annotator", annotator, "--port", port, *options]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "woundgauge", *map(str, command)], stdout=subprocess.PIPE
        )
        found = re.search(r"http://127.0.0.1:(\d+)/", self.process.stdout.readline().decode())
        self.address, self.port = found[0], found[1]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
