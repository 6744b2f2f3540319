import io
import struct
import zlib

import numpy as np
import pydicom
import pytest
from PIL import Image, ImageCms, ImageFile

from pictures import encoded, iou, opened
from woundgauge.errors import WoundgaugeError
from woundgauge.limits import MAX_PHOTO_BYTES
from woundgauge.photo import decode_photo

# How a camera stores an upright scene for each EXIF orientation.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def dicom(picture):
    record = pydicom.Dataset()
    record.SOPClassUID = pydicom.uid.VLPhotographicImageStorage
    record.set_pixel_data(np.asarray(picture), "RGB", 8)
    file = io.BytesIO()
    record.save_as(file, enforce_file_format=True)
    return file.getvalue()


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(width, height, depth, rows):
    header = struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0)
    chunks = ((b"IHDR", header), (b"IDAT", zlib.compress(rows, 1)), (b"IEND", b""))
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*chunk) for chunk in chunks)


def sixteen_bit_png(picture):
    rows = (np.asarray(picture).astype(np.uint16) * 257).astype(">u2")
    return png(*picture.size, 16, b"".join(b"\0" + row.tobytes() for row in rows))


FORMATS = {
    "progressive": lambda p: encoded(p, "JPEG", quality=92, progressive=True),
    "cmyk": lambda p: encoded(p.convert("CMYK"), "JPEG", quality=92),
    "mpo": lambda p: encoded(p, "MPO", quality=92, save_all=True, append_images=[p.rotate(180)]),
    "motion photo": lambda p: encoded(p, "JPEG", quality=92) + b"ftypmp42" * 999,
    "png": encoded,
    "png 16-bit": sixteen_bit_png,
    "png palette": lambda p: encoded(p.quantize()),
    "png alpha": lambda p: encoded(p.convert("RGBA")),
    "webp": lambda p: encoded(p, "WEBP", quality=92),
    "tiff": lambda p: encoded(p, "TIFF"),
    "tiff lzw": lambda p: encoded(p, "TIFF", compression="tiff_lzw"),
    "heic": lambda p: encoded(p, "HEIF", quality=80, enc_params={"preset": "ultrafast"}),
    "dicom": dicom,
}


@pytest.fixture(scope="module")
def scene(phantom):
    return opened(phantom.jpeg).resize((640, 480))


def wound_mask(client, data):
    return np.asarray(opened(client.quantify(data, include_masks=True).wound.mask_png)) == 255


def refusal(data):
    with pytest.raises(WoundgaugeError) as caught:
        decode_photo(data)
    return caught.value


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_wound(local_client, scene, name):
    expected = wound_mask(local_client, encoded(scene, "JPEG", quality=95))
    assert iou(wound_mask(local_client, FORMATS[name](scene)), expected) >= 0.95


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_each_orientation_comes_out_upright(scene, kind, orientation):
    upright = np.asarray(scene.resize((200, 150)))
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = (
        encoded(STORED[orientation](upright), kind, exif=exif.tobytes(), quality=95)
        if kind != "TIFF"
        else encoded(STORED[orientation](upright), kind, exif=exif)
    )
    photo = decode_photo(data)
    assert photo.size == (200, 150)
    assert np.abs(photo.pixels.astype(int) - upright).mean() < 2.5


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_photo_is_held_small_but_keeps_its_size(scene, kind):
    photo = decode_photo(encoded(scene.resize((1603, 1201)), kind), long_side=300)
    assert (photo.size, photo.pixels.shape) == ((1603, 1201), (301, 401, 3))


def test_an_iphones_display_p3_becomes_srgb(shared):
    profile = Image.open(shared / "formats/heic/arrow.heic").info["icc_profile"]
    assert "P3" in ImageCms.getProfileDescription(io.BytesIO(profile))
    red = Image.new("RGB", (64, 64), (234, 51, 35))  # sRGB's red, in Display P3
    pixel = decode_photo(encoded(red, icc_profile=profile)).pixels[0, 0]
    assert pixel == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize("gamma", [2.4, 1.8])  # sRGB's own curve takes the quick path
def test_any_profile_converts_as_littlecms_does(gamma):
    srgb = ImageCms.createProfile("sRGB")
    profile = ImageCms.ImageCmsProfile(srgb).tobytes()
    profile = profile.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    at = profile.index(b"para") + 12
    profile = profile[:at] + struct.pack(">i", round(gamma * 2**16)) + profile[at + 4 :]
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (300, 301, 3), np.uint8))
    expected = np.asarray(ImageCms.profileToProfile(noise, io.BytesIO(profile), srgb), int)
    assert np.abs(expected - noise).mean() > 30
    assert np.abs(expected - decode_photo(encoded(noise, icc_profile=profile)).pixels).max() <= 1


def test_a_heic_that_names_p3_without_a_profile_becomes_srgb():
    colour = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6}
    data = encoded(Image.new("RGB", (64, 64), (188, 86, 74)), "HEIF", quality=95, **colour)
    assert decode_photo(data).pixels[9, 9] == pytest.approx((203, 78, 69), abs=3)


def test_hidden_colours_under_transparency_are_not_seen():
    hidden = Image.new("RGBA", (64, 64), (150, 0, 0, 0))
    assert (decode_photo(encoded(hidden)).pixels == 255).all()


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    assert decode_photo(encoded(np.full((64, 64), 0x8000, np.uint16))).pixels[0, 0, 0] == 128


def test_every_sample_photo_decodes(shared):
    folders = ("png", "heic", "jpeg", "phone", "dicom-sc", "dicom-vl", "exif-orientation")
    files = [f for name in folders for f in (shared / "formats" / name).iterdir()]
    photos = [f for f in files if not f.name.startswith(("LICENSE", "README"))]
    assert len(photos) > 30
    for file in photos:
        photo = decode_photo(file.read_bytes())
        assert photo.pixels.shape == (photo.height, photo.width, 3), file.name
        assert photo.pixels.dtype == np.uint8


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "mpo"])
def test_half_a_file_is_refused_as_truncated(scene, name):
    data = FORMATS[name](scene)
    error = refusal(data[: len(data) // 2])
    assert error.code == "INVALID_ARGUMENT"
    assert "truncated" in error.message


@pytest.mark.parametrize(
    ("make", "code", "reason"),
    [
        (lambda _: b"", "INVALID_ARGUMENT", "PHOTO_EMPTY"),
        (lambda _: b"%PDF-1.7 a letter", "INVALID_ARGUMENT", "PHOTO_UNSUPPORTED"),
        (lambda p: encoded(p, "JPEG")[:-500], "INVALID_ARGUMENT", "PHOTO_TRUNCATED"),
        (lambda p: encoded(p)[:-500], "INVALID_ARGUMENT", "PHOTO_TRUNCATED"),
        (lambda _: bytes(MAX_PHOTO_BYTES + 1), "RESOURCE_EXHAUSTED", "PHOTO_TOO_LARGE"),
        (lambda _: png(12000, 10001, 8, b""), "RESOURCE_EXHAUSTED", "PHOTO_TOO_MANY_PIXELS"),
    ],
)
def test_a_bad_file_is_refused_before_it_is_decoded(scene, monkeypatch, make, code, reason):
    data = make(scene)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("decoded"))
    error = refusal(data)
    assert (error.code, error.reason) == (code, reason)


def test_120_megapixels_are_accepted():
    photo = decode_photo(encoded(Image.new("L", (12000, 10000), 90), "JPEG"), long_side=960)
    assert photo.size == (12000, 10000)
