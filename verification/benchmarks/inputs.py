"""The time and peak memory of each interface on small and large inputs, as Markdown tables.

Usage: inputs.py DATA [WORD...], where DATA holds the `fuseg` dataset. Words choose rows by name.
"""

import base64
import csv
import io
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import httpx2
import numpy as np
from costs import Cost, of_call, of_command
from PIL import Image, ImageCms
from speed import phone_photo, tune_photos

from woundgauge import Client
from woundgauge.api.contract import METHODS
from woundgauge.phantom import draw_phantom
from woundgauge_verification.protocols.visits import day

_MARKER = {"marker_side_mm": 20}
# A smaller row, a larger one, and how many times larger its input is.
_GROWTH = (
    ("JPEG, 12 MP", "JPEG, 48 MP", 4),
    ("PNG, 3 MP", "PNG, 12 MP", 4),
    ("HEIC, 3 MP", "HEIC, 12 MP", 4),
    ("With masks", "With masks, 48 MP", 4),
    ("With 20 outlines", "With 200 outlines", 10),
    ("50 visits", "200 visits", 4),
    ("`assess`, 100 photos", "`assess`, 1,000 photos", 10),
    ("`verify`, 50 cases", "`verify`, 500 cases", 10),
)


def twenty_wounds() -> bytes:
    one = Image.open(io.BytesIO(draw_phantom(size=(1600, 1200)).jpeg))
    tile = np.asarray(one.crop((200, 230, 1000, 980)))
    return encoded(Image.fromarray(np.tile(tile, (4, 5, 1))), "JPEG")


def outlines(count: int) -> dict[str, Any]:
    """Triangles, 20 to a row."""
    places = [(20 + 140 * (number % 20), 20 + 290 * (number // 20)) for number in range(count)]
    corners = ((0, 0), (100, 0), (0, 100))
    return {
        "polygons": [{"points": [{"x": x + a, "y": y + b} for a, b in corners]} for x, y in places]
    }


def encoded(picture: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, quality=90, **options)
    return file.getvalue()


def turned_and_profiled(photo: bytes) -> bytes:
    """As phones store it: on its side, with a profile to convert from, and restart markers."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif = Image.Exif()
    exif[0x0112] = 6
    picture = Image.open(io.BytesIO(photo)).transpose(Image.Transpose.ROTATE_90)
    return encoded(picture, "JPEG", icc_profile=profile, exif=exif, restart_marker_rows=1)


def quantify(photo: bytes, **fields: Any) -> Cost:
    return of_call(lambda client, _: client.quantify(photo, **fields))


def supplied_mask(photo: bytes) -> Cost:
    """An oval over half of the frame."""
    oval = Image.radial_gradient("L").resize(Image.open(io.BytesIO(photo)).size)
    mask = oval.point(lambda level: 255 * (level < 144))
    return quantify(photo, outline={"mask_png": encoded(mask, "PNG")})


def over_http(photo: bytes) -> Cost:
    body = b'{"photo": "%b"}' % base64.b64encode(photo)
    with httpx2.Client(headers={"content-type": "application/json"}, trust_env=False) as http:
        return of_call(
            lambda _, server: http.post(
                f"{server.page_url}{METHODS['Quantify'].path[1:]}", content=body
            ).raise_for_status()
        )


def visits(count: int, **visit: Any) -> list[dict[str, Any]]:
    return [{"time": day(number), **visit} for number in range(count)]


def heal(course: list[dict[str, Any]]) -> Cost:
    return of_call(lambda client, _: client.assess_healing(visits=course))


def export(course: list[dict[str, Any]]) -> Cost:
    reply = cache(lambda client: client.assess_healing(visits=course))
    return of_call(lambda client, _: client.export_fhir(reply(client), subject="Patient/1"))


def on_photos(command: str, photo: bytes, count: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        (first := Path(folder, "0.jpg")).write_bytes(photo)
        for number in range(1, count):
            Path(folder, f"{number}.jpg").hardlink_to(first)
        return of_command(command, folder, "--json")


def verify(fuseg: Path, count: int) -> Cost:
    """The same 50 `tune` cases, repeated under new names. A failed verdict takes as long."""
    with (fuseg / "cases.csv").open(encoding="utf-8") as file:
        cases = [row for row in csv.DictReader(file) if row["split"] == "tune"][:50]
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "fuseg")).mkdir()
        (copy / "dataset.toml").write_bytes((fuseg / "dataset.toml").read_bytes())
        lines = ["id,image,mask,split,group"]
        for number in range(count):
            case = cases[number % len(cases)]
            (copy / f"{number}.jpg").write_bytes((fuseg / case["image"]).read_bytes())
            (copy / f"{number}.png").write_bytes((fuseg / case["mask"]).read_bytes())
            lines.append(f"{number},{number}.jpg,{number}.png,tune,{number}")
        (copy / "cases.csv").write_text("\n".join(lines), "utf-8")
        options = ("--split", "tune", "--only", "REQ-WOUND-FUSEG*", "--out", Path(folder, "out"))
        cost = of_command("verify", "--data", copy, *options, statuses=(0, 1))
        assert Path(folder, "out", "report.json").exists()
        return cost


def rows(data: Path) -> dict[str, Callable[[], Cost]]:
    photo = partial(phone_photo, tune_photos(data, 40)[-1])  # none of speed.py's
    usual, large = photo(), cache(partial(photo, 8000))
    marked = draw_phantom(20, size=(4000, 3000)).jpeg
    with Client() as client:
        earlier = client.quantify(marked, scale=_MARKER)
    return {
        "JPEG, 12 MP": lambda: quantify(usual),
        "JPEG, 0.3 MP": lambda: quantify(photo(640)),
        "JPEG, 48 MP": lambda: quantify(large()),
        "JPEG, 12 MP, turned and with a profile": lambda: quantify(turned_and_profiled(usual)),
        "PNG, 3 MP": lambda: quantify(photo(2000, "PNG")),
        "PNG, 12 MP": lambda: quantify(photo(kind="PNG")),
        "HEIC, 3 MP": lambda: quantify(photo(2000, "HEIF")),
        "HEIC, 12 MP": lambda: quantify(photo(kind="HEIF")),
        "20 wounds": lambda: quantify(twenty_wounds()),
        "With a marker": lambda: quantify(marked, scale=_MARKER),
        "With an overlay": lambda: quantify(usual, include_overlay=True),
        "With score maps": lambda: quantify(usual, include_probabilities=True),
        "With masks": lambda: quantify(usual, include_masks=True),
        "With masks, 48 MP": lambda: quantify(large(), include_masks=True),
        "With the caller's mask": lambda: supplied_mask(usual),
        "With 20 outlines": lambda: quantify(usual, outline=outlines(20)),
        "With 200 outlines": lambda: quantify(usual, outline=outlines(200)),
        "As JSON over HTTP": lambda: over_http(usual),
        "Classify": lambda: of_call(lambda client, _: client.classify(usual)),
        "16 visits with photos": lambda: heal(visits(16, photo=marked, scale=_MARKER)),
        "50 visits": lambda: heal(visits(50, earlier_reply=earlier)),
        "200 visits": lambda: heal(visits(200, earlier_reply=earlier)),
        "FHIR of 50 visits": lambda: export(visits(50, earlier_reply=earlier)),
        "`--help`": lambda: of_command("--help"),
        "`assess`, 1 photo": lambda: on_photos("assess", usual, 1),
        "`assess`, 100 photos": lambda: on_photos("assess", usual, 100),
        "`assess`, 1,000 photos": lambda: on_photos("assess", usual, 1000),
        "`classify`, 1 photo": lambda: on_photos("classify", usual, 1),
        "`verify`, 50 cases": lambda: verify(data / "fuseg", 50),
        "`verify`, 500 cases": lambda: verify(data / "fuseg", 500),
    }


def main(data: Path, words: list[str]) -> None:
    costs = {}
    print("| Input | Time | Peak memory |\n|---|---|---|")
    for name, measure in rows(data).items():
        if not words or any(word in name for word in words):
            cost = costs[name] = measure()
            taken = f"{cost.seconds:.1f} s" if cost.seconds > 1 else f"{1000 * cost.seconds:.0f} ms"
            print(f"| {name} | {taken} | {cost.megabytes:.0f} MB |", flush=True)
    print("\n| From | To | Input | Time | Peak memory |\n|---|---|---|---|---|")
    for small, large, growth in _GROWTH:
        if {small, large} <= costs.keys():
            time = costs[large].seconds / costs[small].seconds
            memory = costs[large].megabytes / costs[small].megabytes
            print(f"| {small} | {large} | {growth} | {time:.1f} | {memory:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
