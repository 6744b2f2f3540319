"""A dataset of things that are not wounds, from the pictures in some Debian 12 packages.

python -m woundgauge_lab.training.scenery OUT_DIR
"""

import argparse
import csv
import re
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tomlkit
from numpy.random import Generator
from PIL import Image

SIDE = 320
TUNE_PERCENT = 10  # of the groups


class Package(NamedTuple):
    licence: str  # as its copyright file gives it
    wanted: str  # a pattern for the paths of its photographic pictures


PACKAGES = {
    "lomiri-wallpapers-16.04": Package(
        "CC-BY-4.0, CC-BY-SA-4.0, CC0-1.0",
        r"backgrounds/(Bridge|Dragonfly|Picture|Wine|aitz|free|greentock|life|picos|seeding)",
    ),
    "mate-backgrounds": Package("GPL-2+", r"/nature/"),
    "palapeli-data": Package("GPL-2+", r"/collection/"),
    "sweethome3d": Package("GPL-2+", r"/textures/"),
    "sweethome3d-furniture": Package("CC0, CC-BY-3.0, CC-BY-3.0-USA", r"/(Blend|Kator|Scopia).*g$"),
    "tuxpaint-stamps-default": Package(
        "GPL-2",
        r"stamps/(food|hobbies|household|medical|plants|sports|symbols/money/.*/|clothes/clothes)",
    ),
    "ufoai-textures": Package(
        "GPL-2, GPL-2+, GPL-3+, CC-BY-3.0, CC-BY-SA-3.0, Expat, public domain",
        r"tex_buildings/(carpet|concrete00|floor|tile|paving|surface|wall(04|_brick|_dirt|_se))"
        r"|tex_furniture/(couch|jap_carpet|kitchen|textil|wash)|tex_material/(metall0[02]|wood00)"
        r"|tex_nature/(desert|dirt0|drymud|flower|rock00|sand|soil|tile|tree_chopped|wood)",
    ),
}
_UNWANTED = re.compile(
    r"chicken|steak|hamburger\.beef|floor031|peachBlossom"  # meat, blood and what looks inflamed
    r"|mannequin|doll|newspaper"  # faces
    r"|cartoon|mirror|tooth|pizza|_(nm|gm|sm|rm)\.|normal|bump"  # drawings and relief maps
    r"|sh3f.*\.png",  # icons of furniture
    re.IGNORECASE,
)


class Picture(NamedTuple):
    name: str
    group: str
    image: Image.Image  # RGBA for a cut-out, otherwise RGB


def download(folder: Path) -> None:
    """Unpack each package, and the archives in it, under `folder`. Installs nothing."""
    subprocess.run(["apt-get", "download", *PACKAGES], cwd=folder, check=True)
    for package in PACKAGES:
        (deb,) = folder.glob(f"{package}_*.deb")
        subprocess.run(["dpkg-deb", "-x", deb, folder / package], check=True)
        for path in list((folder / package).rglob("*")):
            if path.suffix in {".jar", ".sh3f", ".pk3"} and not path.is_symlink():
                with zipfile.ZipFile(path) as archive:
                    pictures = [
                        name for name in archive.namelist() if _is_wanted(package, name, path)
                    ]
                    archive.extractall(f"{path}.d", pictures)


def write_dataset(folder: Path, out: Path) -> int:
    """Make the dataset from the unpacked packages in `folder`. Returns the number of cases."""
    (out / "images").mkdir(parents=True)
    pictures = list(_pictures(folder))
    cut_outs = [picture for picture in pictures if picture.image.mode == "RGBA"]
    rows = []
    for name, group, ground in _distinct([p for p in pictures if p.image.mode == "RGB"]):
        split = _split(group)
        things = [thing.image for thing in cut_outs if _split(thing.group) == split]
        for kind, view in _views(ground, things, np.random.default_rng(_hash(name))):
            case = f"{_hash(name):08x}-{kind}"
            view.save(out / f"images/{case}.jpg", quality=80, optimize=True)
            rows.append((case, f"images/{case}.jpg", "background", split, group, name))
    with (out / "cases.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("id", "image", "label", "split", "group", "origin"), *rows])
    description = {
        "format_version": 1,
        "title": "Scenery: photos, textures and synthetic collages of things that are not wounds",
        "source": f"Debian 12 packages: {', '.join(PACKAGES)}",
        "citation": "The authors named in each package's copyright file",
        "licence": "; ".join(f"{name}: {package.licence}" for name, package in PACKAGES.items()),
        "labelled_by": "a model, which chose the pictures from contact sheets",
        "kind": "model",
        "classes": {"background": ["background"]},
    }
    (out / "dataset.toml").write_text(tomlkit.dumps(description), encoding="utf-8")
    return len(rows)


def _is_wanted(package: str, name: str, archive: Path = Path()) -> bool:
    path = f"/{archive.name}/{name}"
    is_picture = name.lower().endswith((".jpg", ".jpeg", ".png"))
    return bool(
        is_picture and re.search(PACKAGES[package].wanted, path) and not _UNWANTED.search(path)
    )


def _pictures(folder: Path) -> Iterator[Picture]:
    for package in PACKAGES:
        for path in sorted((folder / package).rglob("*")):
            name = path.relative_to(folder).as_posix()
            if not _is_wanted(package, name):
                continue
            is_cut_out = "/stamps/" in name
            with Image.open(path) as file:
                file.draft("RGB", (3 * SIDE, 3 * SIDE))
                image = file.convert("RGBA" if is_cut_out else "RGB")
            if is_cut_out or min(image.size) >= 200:
                # wood001 to wood009 are one family, and so are apple_red and apple_green.
                family = re.sub(r"\d$", "", re.split(r"[-_]", path.stem)[0].lower())
                yield Picture(name, f"scenery-{family}", image)


def _distinct(pictures: list[Picture]) -> Iterator[Picture]:
    """Leave out blank pictures, and copies of an earlier one even if resized or recoloured."""
    seen: list[np.ndarray] = []
    for picture in pictures:
        grey = np.asarray(picture.image.convert("L").resize((48, 48)), float).ravel()
        if grey.std() < 1:
            continue
        pattern = (grey - grey.mean()) / grey.std()
        if all(pattern @ other / grey.size < 0.8 for other in seen):
            seen.append(pattern)
            yield picture


def _views(
    ground: Image.Image, things: list[Image.Image], rng: Generator
) -> Iterator[tuple[str, Image.Image]]:
    yield "whole", _square(ground, 1, rng)
    if min(ground.size) >= 2 * SIDE and ground.width != ground.height:  # a photo, not a texture
        for number in range(2):
            yield f"detail{number}", _square(ground, rng.uniform(0.35, 0.6), rng)
    if things and rng.random() < 0.5:
        yield "collage", _collage(_square(ground, rng.uniform(0.6, 1), rng), things, rng)


def _square(image: Image.Image, share: float, rng: Generator) -> Image.Image:
    size = int(share * min(image.size))
    left, top = (int(rng.integers(extent - size + 1)) for extent in image.size)
    return image.resize((SIDE, SIDE), box=(left, top, left + size, top + size))


def _collage(ground: Image.Image, things: list[Image.Image], rng: Generator) -> Image.Image:
    red, _, blue = np.asarray(ground).mean(axis=(0, 1))
    if blue > red:  # red cloth is the harder negative
        ground = Image.merge("RGB", ground.split()[::-1])
    for _ in range(rng.integers(2, 8)):
        thing = things[rng.integers(len(things))]
        scale = min(SIDE * rng.uniform(0.12, 0.7) / max(thing.size), 2)
        thing = thing.resize([max(1, round(scale * extent)) for extent in thing.size])
        thing = thing.rotate(rng.uniform(0, 360), Image.Resampling.BICUBIC, expand=True)
        left, top = (int(rng.uniform(0.1, 0.9) * SIDE - extent / 2) for extent in thing.size)
        ground.paste(thing, (left, top), thing)
    return ground


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _split(group: str) -> str:
    return "tune" if _hash(group) % 100 < TUNE_PERCENT else "train"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    out = parser.parse_args().out
    if out.exists():
        parser.error(f"{out} exists already")
    with tempfile.TemporaryDirectory() as folder:
        download(Path(folder))
        print(f"{write_dataset(Path(folder), out)} pictures in {out}")


if __name__ == "__main__":
    main()
