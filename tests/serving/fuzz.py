"""Damages good requests and annotation files at random, and looks for anything but a clear refusal.

Usage: python -m serving.fuzz SECONDS [FIRST_SEED], with tests/ on PYTHONPATH. A seed gives the same
case again. Keep each finding in test_fuzz.py.
"""

import copy
import io
import itertools
import json
import math
import random
import re
import resource
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pydicom

from pictures import encoded, opened
from serving.annotation_samples import DESCRIPTION, SAMPLES, SIZE
from serving.support import small_photo
from woundgauge import WoundgaugeError
from woundgauge.api.contract import METHODS
from woundgauge.api.device import Device
from woundgauge.api.methods import HANDLERS
from woundgauge.api.serving.messages import parse, photo_digests
from woundgauge.api.web import wire
from woundgauge.photo import decode_photo
from woundgauge.settings import load_settings
from woundgauge_verification.datasets.annotations import Annotation
from woundgauge_verification.datasets.formats import read_export
from woundgauge_verification.datasets.masks import read_mask

NUMBERS = [0, -1, 1, 0.5, 1e-300, 5e-324, 1e-9, 99, 400, 1e5, 9e5, 2**31 - 1, 1e18, 1e308, -1e308]
NUMBERS += [math.nan, math.inf, -math.inf]
TEXTS = ["", " ", "wound", "\0", "é" * 300, "../x", "0001-01-01", "9999-12-31T23:59:59-23:59"]
TEXTS += ["2026-03-01", "0001-01-01T00:00:00+23:59", "2026-02-30", "<b>", "Patient/1"]
ANYTHING = [*NUMBERS, *TEXTS, None, True, [], {}, [[]], [{}], 10**400, "\ud800"]
SLOW_SECONDS = 10  # of the processor


def damaged_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = rng.randrange(min(len(data), rng.choice([64, 700, len(data)])) or 1)
        new = rng.choice([rng.randbytes(1), rng.randbytes(4), b"\0", b"\xff", b"\xff" * 4, b""])
        data[at : at + rng.choice([len(new), len(new), len(new), 1, 40])] = new
    return bytes(data)


def damaged_text(rng, text):
    spot = rng.choice([*re.finditer(r"[\w.]+", text)])
    new = str(rng.choice([*NUMBERS, *TEXTS, *re.findall(r"\w+", text)[:20]]))
    return text[: spot.start()] + new + text[spot.end() :]


def damaged_json(rng, tree):
    def places(node):
        for key in [*node] if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    tree = copy.deepcopy(tree)
    for _ in range(rng.choice([1, 1, 2, 3])):
        if every := [*places(tree)]:
            (node, key), (other, other_key) = rng.choice(every), rng.choice(every)
            choices = [*ANYTHING, *[other[other_key]] * 8]
            if isinstance(node[key], str):
                text = damaged_bytes(rng, node[key].encode(errors="replace"))
                choices += [text.decode("latin-1")] * 20
            node[key] = copy.deepcopy(rng.choice(choices))
            if rng.random() < 0.2:
                del node[key]
    return json.dumps(tree).encode()


def damage_field(rng, message):
    """Any field of the contract, set or not, gets an awkward value of its own type."""
    present = [about for about, _ in message.ListFields()]
    about = rng.choice([*message.DESCRIPTOR.fields, *present * 3] or [None])
    if about is None or (about.message_type and about.message_type.GetOptions().map_entry):
        return
    value = getattr(message, about.name)
    if rng.random() < 0.1:
        message.ClearField(about.name)
    elif about.message_type:
        if about.is_repeated and (not value or rng.random() < 0.2):
            value.append(rng.choice(value)) if value else value.add()
        damage_field(rng, rng.choice(value) if about.is_repeated else value)
    else:
        if about.type == about.TYPE_BYTES:
            new = damaged_bytes(rng, value)
        elif about.type == about.TYPE_STRING:
            new = rng.choice(TEXTS)
        elif about.type == about.TYPE_DOUBLE:
            new = rng.choice(NUMBERS)
        else:
            new = rng.choice([0, 1, 1, 2, 3, 4, -1, 2**31 - 1])
        value.append(new) if about.is_repeated else setattr(message, about.name, new)


class RememberingBackend:
    """Most cases share a photo, and the networks are not what is being fuzzed."""

    name = "embedded"

    def __init__(self, backend):
        self._backend, self._known = backend, {}

    def run(self, model, pixels):
        key = model, hash(pixels.tobytes())
        if key not in self._known:
            self._known[key] = self._backend.run(model, pixels)
        return self._known[key]


@cache
def device():
    loaded = Device.load(load_settings())
    return replace(loaded, backend=RememberingBackend(loaded.backend))


def answer(method, request):
    photo_digests(request)
    reply = HANDLERS[method](device(), request)
    assert not re.search(rb'":"(NaN|-?Infinity)"', wire.json_response(reply).body), "not a number"
    return reply


@cache
def requests():
    photo, scale = small_photo(), {"mm_per_pixel": 0.3}
    corners = [{"x": x, "y": y} for x, y in ((100, 100), (200, 100), (200, 200), (100, 200))]
    hole = [{"x": x, "y": y} for x, y in ((120, 120), (150, 120), (140, 150))]
    mask = encoded(np.pad(np.full((100, 200), 255, np.uint8), 100))
    found = [
        ("Quantify", METHODS["Quantify"].request(photo=photo, **fields))
        for fields in (
            {
                "scale": scale,
                "outline": {"polygons": [{"points": corners, "holes": [{"points": hole}]}]},
            },
            {"scale": {"ruler": {"start": corners[0], "end": corners[1], "length_mm": 30}}},
            {"scale": {"camera": {"distance_mm": 200, "equivalent_focal_length_mm": 26}}},
            {"scale": {"marker_side_mm": 20}, "outline": {"mask_png": mask}},
        )
    ]
    measured = answer(*found[0])
    clinical = {"temperature_celsius": 37, "exudate": 2, "head_direction_degrees": 10}
    visits = [
        {"time": "2026-03-01", "earlier_reply": measured, "clinical": clinical},
        {"time": "2026-03-15", "by_hand": {"area_cm2": 7, "length_cm": 4, "width_cm": 2}},
        {
            "time": "2026-03-29T10:00:00Z",
            "by_hand": {"area_cm2": 4},
            "findings": {"slough_percent": 20},
        },
    ]
    found += [("AssessHealing", METHODS["AssessHealing"].request(visits=visits, aetiology=2))] * 4
    export, patient = METHODS["ExportFhir"].request, {"subject": "Patient/1"}
    return [
        *found,
        ("ExportFhir", export(healing=answer(*found[-1]), **patient)),
        ("ExportFhir", export(quantification=measured, time="2026-03-01", **patient)),
        ("Classify", METHODS["Classify"].request(photo=photo)),
    ]


@cache
def photos():
    picture = opened(small_photo()).resize((96, 72))
    exif = picture.getexif()
    exif[0x0112] = 6
    exif.get_ifd(0x8769).update({0x920A: 4.2, 0xA405: 26})
    files = [
        encoded(picture, kind, exif=exif.tobytes()) for kind in ("JPEG", "PNG", "WEBP", "HEIF")
    ]
    files += [
        encoded(picture, "TIFF"),
        encoded(picture.quantize(16)),
        encoded(picture.convert("CMYK"), "JPEG"),
    ]
    dicom, file = pydicom.Dataset(), io.BytesIO()
    dicom.SOPClassUID, dicom.SOPInstanceUID = pydicom.uid.VLPhotographicImageStorage, "1.2.3"
    dicom.set_pixel_data(np.asarray(picture), "RGB", 8, generate_instance_uid=False)
    dicom.save_as(file, enforce_file_format=True)
    return [*files, file.getvalue()]


def fuzz_fields(rng):
    method, good = rng.choice(requests())
    request = copy.deepcopy(good)
    for _ in range(rng.choice([1, 2, 4])):
        damage_field(rng, request)
    answer(method, request)


def fuzz_wire(rng):
    method, good = rng.choice(requests())
    answer(method, parse(type(good), damaged_bytes(rng, good.SerializeToString())))


def fuzz_http(rng):
    method, good = rng.choice(requests())
    body = wire.json_response(good).body
    body = damaged_json(rng, json.loads(body)) if rng.random() < 0.9 else damaged_bytes(rng, body)
    try:
        answer(method, wire.parse_request(type(good), bytearray(body)))
    except WoundgaugeError as refusal:
        wire.error_response(refusal)


def fuzz_photo(rng):
    photo = decode_photo(damaged_bytes(rng, rng.choice(photos())), 960)
    assert photo.pixels.dtype == np.uint8 and photo.pixels.shape[2] == 3


def read_annotations(name, content):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        if path.suffix == ".png":
            return [read_mask(path, DESCRIPTION)]
        return [
            Annotation("a", drawing.photo, path, True, drawing).labels(DESCRIPTION, SIZE)
            for drawing in read_export(path)
            if drawing.fits(SIZE)
        ]


def sample_bytes(sample):
    if isinstance(sample, dict | list):
        return json.dumps(sample).encode()
    return sample.encode() if isinstance(sample, str) else sample


def fuzz_annotations(rng):
    name, sample = rng.choice([*SAMPLES.items()])
    if isinstance(sample, bytes) or rng.random() < 0.15:
        content = damaged_bytes(rng, sample_bytes(sample))
    elif isinstance(sample, str):
        content = damaged_text(rng, sample).encode()
    else:
        content = damaged_json(rng, sample)
    read_annotations(name, content)


TARGETS = [fuzz_fields, fuzz_wire, fuzz_http, fuzz_photo, fuzz_photo, *[fuzz_annotations] * 5]


def run_case(seed):
    """Raises on a finding."""
    rng = random.Random(seed)
    with suppress(WoundgaugeError), warnings.catch_warnings(action="ignore"):
        rng.choice(TARGETS)(rng)


def main(seconds, first=0):
    requests(), photos()
    resource.setrlimit(resource.RLIMIT_DATA, (6 * 2**30,) * 2)  # a bomb is a finding, not a hazard
    findings, end = {}, time.monotonic() + seconds
    for seed in itertools.count(first):
        started, finding = time.process_time(), None
        try:
            run_case(seed)
        except Exception as error:
            ours = [
                f
                for f in traceback.extract_tb(error.__traceback__)
                if "site-packages" not in f.filename
            ]
            finding = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
        if time.process_time() - started > SLOW_SECONDS:
            finding = "slow"
        if finding and findings.setdefault(finding, seed) == seed:
            print(f"seed {seed}: {finding}", flush=True)
        if time.monotonic() > end:
            break
    print(f"Fuzzed seeds {first} to {seed}: {len(findings)} findings")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
